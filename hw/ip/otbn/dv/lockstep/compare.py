# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Runs a program on the simulator and on the RTL, and finds the first difference."""

from itertools import zip_longest

import otbn_bench
from generator import Case
from otbn_bench import Retired

from otbn_tools.disassembler import disassemble
from otbn_tools.registers import ErrBits
from otbnsim import Machine, Program
from otbnsim.compiler import Block
from otbnsim.dmem import Dmem
from otbnsim.result import Result, run_to_end

# A careless jump or loop may never end.
MAX_CYCLES = 30_000
# The models stop at that limit in different places, so this many cycles before it are not compared.
_MARGIN = 100
# The bits of ERR_BITS from this one up are fatal.
_FIRST_FATAL = ErrBits.IMEM_INTG_VIOLATION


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
                case ("x", int(index)):
                    writes[f"x{index}"] = state.stack[-1] if index == 1 else state.x[index]
                case ("w", int(index)):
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


def _compare_ends(expected: Result, got: Result, where: str) -> None:
    first, second = ({"cycles": result.cycles, **result.registers} for result in (expected, got))
    for name, value in first.items():
        if value != second[name]:
            raise Mismatch(f"at the end {name} is {value:#x}, but {second[name]:#x} {where}")
    if expected.dmem.rows != got.dmem.rows:
        raise Mismatch(f"at the end DMEM differs {where}")


def _before_margin(trace: list[Retired]) -> list[Retired]:
    return [step for step in trace if step.cycle < MAX_CYCLES - _MARGIN]


def machines_for(case: Case, core: str) -> list[Machine]:
    """One to run in single steps, and one to run whole blocks."""
    program = Program(case.imem)
    return [
        Machine(program, core != "stock", masked=core == "masked", follow_rtl=True)
        for _ in range(2)
    ]


def _dmem_of(case: Case, dmem: Dmem) -> Dmem:
    dmem.clear()
    dmem.write(0, case.dmem)
    return dmem


def run_both(
    case: Case,
    core: str,
    rtl_case: Case | None = None,
    fpga: bool = False,
    machines: list[Machine] | None = None,
) -> tuple[list[Retired], int]:
    """The agreed trace and ERR_BITS. `rtl_case` plants a fault, by giving the RTL another case.

    `machines` that have run the same program need not compile it again.
    """
    stepped, whole = machines or machines_for(case, core)
    for machine in (stepped, whole):
        _dmem_of(case, machine.dmem)
        machine.urnd_ctrl_enabled, machine.urnd_seed = case.urnd_ctrl, case.urnd_seed
        machine.start()
    got = otbn_bench.run(
        (rtl_case or case).imem,
        _dmem_of(rtl_case, Dmem()) if rtl_case else stepped.dmem,
        extension=core != "stock",
        masked=core == "masked",
        max_cycles=MAX_CYCLES,
        urnd_ctrl=case.urnd_ctrl,
        urnd_seed=(rtl_case or case).urnd_seed,
        trace=True,
        fpga=fpga,
    )
    recorder = _Recorder()
    expected = run_to_end(stepped, MAX_CYCLES, recorder)

    trace, err_bits = recorder.trace, expected.registers["ERR_BITS"]
    if err_bits >= _FIRST_FATAL:
        # The RTL may retire an instruction more before it locks, and then shows nothing else.
        _compare_traces(trace, got.trace[: len(trace)])
        if err_bits != (rtl_bits := got.registers["ERR_BITS"]):
            raise Mismatch(f"at the end ERR_BITS is {err_bits:#x}, but {rtl_bits:#x} in the RTL")
    elif expected.finished and got.finished:
        _compare_traces(trace, got.trace)
        _compare_ends(expected, got, "in the RTL")
    else:
        trace = _before_margin(trace)
        _compare_traces(trace, _before_margin(got.trace))
    # Unobserved, as users run it, the simulator compiles whole blocks and sums their cycles.
    unobserved = run_to_end(whole, MAX_CYCLES)
    _compare_ends(expected, unobserved, "without single steps")
    return trace, err_bits
