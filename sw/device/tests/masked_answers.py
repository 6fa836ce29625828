# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Prints a C header with ML-KEM-768's known answers, from kyber-py."""

from known_answers import arbitrary, print_header
from kyber_py.ml_kem import ML_KEM_768

if __name__ == "__main__":
    ek, dk = ML_KEM_768.key_derive(arbitrary("d and z", 64))
    ss, ct = ML_KEM_768._encaps_internal(ek, arbitrary("m", 32))
    print_header({"Kem768Dk": dk, "Kem768Ct": ct, "Kem768Ss": ss})
