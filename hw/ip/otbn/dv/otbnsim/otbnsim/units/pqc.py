# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The post-quantum extension's state. Its instructions are in `semantics`."""

from otbn_tools.isa import load_isa
from otbnsim.keccak import ROUNDS, STATE_BYTES
from otbnsim.sponge import SLOT_BITS, Sponge
from otbnsim.units.unit import Core, Fields, Garbage, Unit


class Extension(Unit):
    registers = ("tw", "sb")

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        self.sponge = Sponge(ROUNDS // load_isa().keccak_rounds_per_cycle)

    def reset(self, garbage: Garbage) -> None:
        self.tw = garbage(256)
        self.sb = garbage(256)
        self.sponge.init("shake128")

    def describe(self, cycle: int) -> Fields:
        sponge = self.sponge
        sponge.realise()
        return {
            "tw": self.tw,
            "sb": self.sb,
            "function": sponge.function.name,
            "pos": sponge.pos,
            "permuting": int(cycle <= sponge.ready),
            "left_slots": sponge.left_bits // SLOT_BITS,
            "left": sponge.left,
            "sponge": sponge.value.to_bytes(STATE_BYTES, "little"),
        }
