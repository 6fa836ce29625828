# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The report of `--dump-stats`."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from otbnsim.compiler import Block
from otbnsim.machine import Machine
from otbnsim.profile import Profile
from otbnsim.program import Program
from otbnsim.text import table

_CLOCK_MHZ = 100


class _Range:
    """The least, greatest and mean of a series."""

    def __init__(self) -> None:
        self.count = self.total = self.least = self.greatest = 0

    def add(self, value: int) -> None:
        self.least = min(self.least, value) if self.count else value
        self.greatest = max(self.greatest, value)
        self.count += 1
        self.total += value

    def __str__(self) -> str:
        return f"min: {self.least}, max: {self.greatest}, avg: {self.total / self.count:.2f}"


class Statistics(Profile):
    """A profile that also measures loops and basic blocks.

    A basic block ends at a branch, a jump, `ecall` or the end of a loop's body. An extended one
    runs on through whatever always goes the same way: jumps, and the body ends of `loopi`.
    """

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._basic: Counter[int] = Counter()
        self._extended: Counter[int] = Counter()
        self._basic_length = self._extended_length = 0
        self._iterations = _Range()
        self._body_sizes = _Range()
        self._loop_end = -1
        self._loop_is_fixed: dict[int, bool] = {}  # by the address of the body's end

    def retired(self, machine: Machine, block: Block) -> None:
        super().retired(machine, block)
        state, last = machine.state, block.steps[-1]
        mnemonic = last.mnemonic
        self._basic_length += len(block.steps)
        self._extended_length += len(block.steps)
        ends_body = last.pc == self._loop_end
        self._loop_end = state.loop_end
        if mnemonic in ("loop", "loopi"):
            self._iterations.add(state.loop_count)
            self._body_sizes.add((state.loop_end - last.pc) // 4)
            self._loop_is_fixed[state.loop_end] = mnemonic == "loopi"
        elif ends_body or (last.decoded and not last.decoded.insn.straight_line):
            self._basic[self._basic_length] += 1
            self._basic_length = 0
            fixed = self._loop_is_fixed.get(last.pc) if ends_body else mnemonic in ("jal", "jalr")
            if not fixed or mnemonic == "ecall":
                self._extended[self._extended_length] += 1
                self._extended_length = 0

    def report(self, machine: Machine) -> str:
        sections = {
            "Instruction frequencies": self._frequencies(),
            "Basic block statistics": self._histograms(),
            "Function call statistics": "\n".join(self._calls()) or "No function was called.",
            "Loop statistics": self._loops(),
        }
        rest = "".join(_section(title, text) for title, text in sections.items())
        return execution_time(machine.state.retired, machine.cycles) + rest

    def _frequencies(self) -> str:
        counts: Counter[str] = Counter()
        for block, count in self.block_counts().items():
            for step in block.steps:
                counts[step.mnemonic] += count
        return table(["instruction", "count"], counts.most_common())

    def _histograms(self) -> str:
        return "\n\n".join(
            f"{title}, by length:\n\n" + table(["instructions", "count"], sorted(counts.items()))
            for title, counts in (
                ("Basic blocks", self._basic),
                ("Extended basic blocks", self._extended),
            )
        )

    def _calls(self) -> Iterator[str]:
        names = self.function_names()
        sites: defaultdict[str, dict[int, int]] = defaultdict(dict)
        callees: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for (site, target), count in sorted(self.calls.items()):
            callee = self.program.code_label(target)
            sites[callee][site] = count
            callees[names[site // 4]][callee] += count
        for function in dict.fromkeys([*callees, *sites]):
            yield f"Function {function}"
            for caller, called in callees.items():
                if function in called:
                    yield f"  caller: {caller}, {called[function]} times"
            for site, count in sites[function].items():
                yield f"  call site: {self.program.describe(site)}, {count} times"
            for callee, count in callees.get(function, Counter()).most_common():
                yield f"  callee: {callee}, {count} times"

    def _loops(self) -> str:
        text = f"Loops: {self._iterations.count}"
        if self._iterations.count:
            text += f"\nLoop body length (instructions): {self._body_sizes}"
            text += f"\nNumber of iterations: {self._iterations}"
        return text


def _section(title: str, text: str) -> str:
    return f"\n{title}\n{'-' * len(title)}\n{text}\n"


def execution_time(instructions: int, cycles: int) -> str:
    """The report's first section, which is the one that scripts parse."""
    stalls = cycles - instructions
    percent = 100 * stalls / instructions if instructions else 0
    return _section(
        "Execution time",
        f"OTBN executed {instructions} instructions in {cycles} cycles.\n"
        f"The execution stalled for {stalls} cycles ({percent:.1f} percent).\n"
        f"The execution would take {cycles / _CLOCK_MHZ / 1000:.2f} ms @ {_CLOCK_MHZ} MHz.",
    )
