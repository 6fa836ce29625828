# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The Keccak state in two shares. A permutation is computed at once, and its time is waited for."""

from otbnsim import masked_keccak
from otbnsim.bivium import STATE_BITS, registers_of
from otbnsim.keccak import STATE_BYTES
from otbnsim.lanes import M256, mask
from otbnsim.units.unit import Fields, Garbage, Unit

PERMUTATION_CYCLES = 125


class MaskedKeccak(Unit):
    derived = ("joined",)

    def reset(self, garbage: Garbage) -> None:
        self.init(garbage(STATE_BITS) * (not self.core.zero_masks))

    def init(self, urnd: int) -> None:
        self._shares = (0, 0)
        self._generator = registers_of(urnd & mask(STATE_BITS))
        self.ready = 0  # the last cycle of the latest permutation

    def permute(self, cycle: int) -> None:
        self._shares, self._generator = masked_keccak.permute(self._shares, self._generator)
        self.ready = cycle + PERMUTATION_CYCLES

    def xor(self, share: int, row: int, value: int) -> None:
        value = value << 256 * row & mask(8 * STATE_BYTES)
        first, last = self._shares
        self._shares = (first, last ^ value) if share else (first ^ value, last)

    def read(self, share: int, row: int) -> int:
        return self._shares[share] >> 256 * row & M256

    def describe(self, cycle: int) -> Fields:
        first, last = self._shares
        states = {"s0": first, "s1": last, "joined": first ^ last}
        return {
            "permuting": int(cycle <= self.ready),
            **{name: state.to_bytes(STATE_BYTES, "little") for name, state in states.items()},
        }
