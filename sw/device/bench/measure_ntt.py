# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Prints, as JSON, the cycles that Ibex takes for ML-KEM's NTT in C."""

import json
import os
import struct
import subprocess
from collections.abc import Sequence


def transform(polynomials: Sequence[Sequence[int]]) -> list[tuple[list[int], int]]:
    """Return each polynomial's NTT, and the cycles that it took."""
    output = subprocess.check_output(
        [os.environ["SOC"], os.environ["NTT_FIRMWARE"]],
        input=b"".join(struct.pack("<256H", *polynomial) for polynomial in polynomials),
    )
    return [(result, cycles) for *result, cycles in struct.iter_unpack("<256HI", output)]


if __name__ == "__main__":
    [(_, ntt_cycles)] = transform([range(256)])
    print(json.dumps({"ntt_ibex": ntt_cycles}))
