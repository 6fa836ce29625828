# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Runs a program on the simulator and on the RTL, and finds the first difference."""

from itertools import zip_longest

import otbn_bench
from generator import Case
from otbn_bench import Retired

from otbn_tools.disassembler import disassemble
from otbnsim import Machine, Program
from otbnsim.compiler import Block
from otbnsim.result import Result, run_to_end

# A careless jump or loop may never end.
MAX_CYCLES = 30_000


class Mismatch(Exception):
    """The two models differ."""


class _Recorder:
    """Writes the simulator's trace in the bench's form."""

    single_step = True

    def __init__(self) -> None:
        self.trace: list[Retired] = []
        self._flags = 0

    def retired(self, machine: Machine, block: Block) -> None:
        state, pc = machine.state, block.steps[0].pc
        writes = {}
        for write in state.writes:
            match write:
                case ("x", index):
                    writes[f"x{index}"] = state.stack[-1] if index == 1 else state.x[index]
                case ("w", index):
                    writes[f"w{index}"] = state.w[index]
                case (_, address, size):
                    for word in range(address, address + size, 4):
                        writes[f"dmem[{word:#x}]"] = machine.read_word(word)
        if (flags := state.flags(1) << 4 | state.flags(0)) != self._flags:
            writes["flags"] = self._flags = flags
        self.trace.append(Retired(state.cycle, pc, machine.program.words[pc // 4], writes))


def _describe(step: Retired | None) -> str:
    if step is None:
        return "nothing more"
    writes = ", ".join(f"{name} = {value:#x}" for name, value in sorted(step.writes.items()))
    return f"cycle {step.cycle}, {step.pc:#x}: {disassemble(step.word, step.pc)} [{writes}]"


def _compare_traces(expected: list[Retired], got: list[Retired]) -> None:
    for number, (sim, rtl) in enumerate(zip_longest(expected, got)):
        if sim != rtl:
            raise Mismatch(
                f"instruction {number} differs\n"
                f"  after      {_describe(expected[number - 1]) if number else 'the start'}\n"
                f"  simulator  {_describe(sim)}\n"
                f"  RTL        {_describe(rtl)}"
            )


def _compare_ends(expected: Result, got: Result) -> None:
    sim, rtl = ({"cycles": result.cycles, **result.registers} for result in (expected, got))
    for name, value in sim.items():
        if value != rtl[name]:
            raise Mismatch(f"at the end {name} is {value:#x}, but {rtl[name]:#x} in the RTL")
    if expected.dmem.rows != got.dmem.rows:
        raise Mismatch("at the end DMEM differs")


def run_both(
    case: Case, extension: bool, rtl_case: Case | None = None
) -> tuple[list[Retired], int]:
    """The agreed trace and ERR_BITS. `rtl_case` plants a fault, by giving the RTL another case."""
    machine = Machine(Program(*case), extension)
    twin = Machine(Program(*rtl_case)) if rtl_case else machine
    got = otbn_bench.run(
        twin.program.imem, twin.dmem, extension=extension, max_cycles=MAX_CYCLES, trace=True
    )
    recorder = _Recorder()
    expected = run_to_end(machine, MAX_CYCLES, recorder)

    if expected.finished and got.finished:
        _compare_traces(recorder.trace, got.trace)
        _compare_ends(expected, got)
    else:
        # The models stop at the limit in different places, and a last write may not have landed.
        margin = 2
        _compare_traces(recorder.trace[:-margin], got.trace[: len(recorder.trace) - margin])
    return recorder.trace, expected.registers["ERR_BITS"]
