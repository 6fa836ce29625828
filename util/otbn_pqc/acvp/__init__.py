# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Running the JSON files of NIST's Automated Cryptographic Validation Protocol."""
