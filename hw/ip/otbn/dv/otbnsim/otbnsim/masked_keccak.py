# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Keccak-f[1600] on two shares, with the random bits that the hardware puts into each."""

import ctypes
import struct

from otbnsim import bivium, keccak, kernels
from otbnsim.keccak import LANES, ROUNDS, STATE_BYTES
from otbnsim.lanes import M64

Shares = tuple[int, int]

_STATE = struct.Struct(f"<{LANES}Q")
_MASK = struct.Struct(f"<{4 * LANES}H")
_CONSTANTS = struct.pack(f"<{ROUNDS}Q", *keccak.round_constants())


def _mask(generator: bytes) -> tuple[list[int], bytes]:
    """1,600 random bits as lanes. Each of four blocks of 400 gives 16 bits to every lane."""
    bits, generator = bivium.keystream(generator, 8 * STATE_BYTES)
    parts = _MASK.unpack(bits.to_bytes(STATE_BYTES, "little"))
    lanes = [sum(parts[LANES * q + lane] << 16 * q for q in range(4)) for lane in range(LANES)]
    return lanes, generator


def permute_in_python(shares: Shares, generator: bytes) -> tuple[Shares, bytes]:
    fresh, generator = _mask(generator)
    s0, s1 = (
        [
            a ^ r
            for a, r in zip(_STATE.unpack(s.to_bytes(STATE_BYTES, "little")), fresh, strict=True)
        ]
        for s in shares
    )
    for constant in keccak.round_constants():
        b0, b1 = keccak.linear_steps()(s0), keccak.linear_steps()(s1)
        fresh, generator = _mask(generator)
        for lane in range(LANES):
            second, third = (lane - lane % 5 + (lane + step) % 5 for step in (1, 2))
            c = b0[third] ^ b1[third]  # the hardware gets the same products without forming this
            s0[lane] = b0[lane] ^ (b0[second] ^ M64) & c ^ fresh[lane]
            s1[lane] = b1[lane] ^ b1[second] & c ^ fresh[lane]
        s0[0] ^= constant
    first, last = (int.from_bytes(_STATE.pack(*lanes), "little") for lanes in (s0, s1))
    return (first, last), generator


def permute(shares: Shares, generator: bytes) -> tuple[Shares, bytes]:
    """The shares after a refresh and 24 rounds, and the generator's registers after them."""
    if not (library := kernels.library()):
        return permute_in_python(shares, generator)
    packed = b"".join([share.to_bytes(STATE_BYTES, "little") for share in shares]) + generator
    buffer = ctypes.create_string_buffer(packed, len(packed))
    library.masked_keccak_f1600(buffer, _CONSTANTS)
    packed = buffer.raw
    first, last = packed[:STATE_BYTES], packed[STATE_BYTES : 2 * STATE_BYTES]
    shares = int.from_bytes(first, "little"), int.from_bytes(last, "little")
    return shares, packed[2 * STATE_BYTES :]
