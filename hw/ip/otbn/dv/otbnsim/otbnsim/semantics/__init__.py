# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What each instruction does. Its encoding and its timing are in the instruction table."""

from otbnsim.semantics import base, bignum, keccak, lattice, masked, memory, special, vector
from otbnsim.semantics.registry import DEFINITIONS

__all__ = [
    "DEFINITIONS",
    "base",
    "bignum",
    "keccak",
    "lattice",
    "masked",
    "memory",
    "special",
    "vector",
]
