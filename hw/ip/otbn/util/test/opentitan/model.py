# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Inputs for add_rows.s, and its result."""

import random

from Crypto.Hash import SHAKE128


def rows_and_sum():
    rows = SHAKE128.new(random.randbytes(8)).read(64)
    total = int.from_bytes(rows[:32], "little") + int.from_bytes(rows[32:], "little")
    return rows, total.to_bytes(33, "little")[:32]
