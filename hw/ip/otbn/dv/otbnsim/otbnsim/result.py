# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""How a run ended, whichever model ran it, and the register dump that records it."""

from dataclasses import dataclass

from otbnsim.dmem import Dmem
from otbnsim.machine import Machine, Observer, Stop

STATUS_REGISTERS = ("ERR_BITS", "INSN_CNT", "STOP_PC")
DUMPED_REGISTERS = (*STATUS_REGISTERS, *(f"{kind}{i}" for kind in "xw" for i in range(32)))


@dataclass(frozen=True)
class Result:
    registers: dict[str, int]  # each of DUMPED_REGISTERS
    dmem: Dmem
    cycles: int
    finished: bool  # false at the cycle limit

    def register_dump(self) -> str:
        return "".join(
            f" {name:3} = {format_register(name, self.registers[name])}\n"
            for name in DUMPED_REGISTERS
        )


def format_register(name: str, value: int) -> str:
    return f"{value:#0{66 if name[0] == 'w' else 10}x}"


def run_to_end(
    machine: Machine, max_cycles: int | None = None, observer: Observer | None = None
) -> Result:
    """Run, resuming at once from each `wfi`."""
    while (stop := machine.run(max_cycles, observer)) is Stop.PAUSED:
        pass
    status = (int(machine.err_bits), machine.insn_cnt, machine.pc)
    registers = dict(zip(STATUS_REGISTERS, status, strict=True))
    registers |= {name: machine[name] for name in DUMPED_REGISTERS if name not in registers}
    return Result(registers, machine.dmem, machine.cycles, stop is not Stop.LIMIT)
