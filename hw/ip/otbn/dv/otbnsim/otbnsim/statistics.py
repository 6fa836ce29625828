# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The report of `--dump-stats`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from otbnsim.edges import Edge, starts_loop
from otbnsim.machine import Machine
from otbnsim.profile import Profile
from otbnsim.program import Program
from otbnsim.text import table

_CLOCK_MHZ = 100


def _range(counts: Mapping[int, int]) -> str:
    mean = sum(value * count for value, count in counts.items()) / sum(counts.values())
    return f"min: {min(counts)}, max: {max(counts)}, avg: {mean:.2f}"


class Statistics(Profile):
    """A profile that also measures loops and basic blocks.

    An extended basic block runs on through whatever always goes the same way: jumps, and the body
    ends of `loopi`.
    """

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        # How often each length, or count of iterations, has occurred.
        self._extended: defaultdict[int, int] = defaultdict(int)
        self._iterations: defaultdict[int, int] = defaultdict(int)
        self._extended_start = 0
        self._loop_is_fixed: dict[int, bool] = {}  # by the address of the body's end

    def _meet(self, edge: Edge) -> None:
        last = edge.block.steps[-1]
        if starts_loop(edge.block):
            self._loop_is_fixed[edge.after.loop_end] = last.mnemonic == "loopi"
            edge.hook = self._count_iterations
        elif not edge.after.length:
            fixed = last.pc == edge.before.loop_end and self._loop_is_fixed.get(last.pc)
            if last.mnemonic == "ecall" or not (fixed or last.mnemonic in ("jal", "jalr")):
                edge.hook = self._end_extended_block

    def _count_iterations(self, machine: Machine) -> None:
        self._iterations[machine.state.loop_count] += 1

    def _end_extended_block(self, machine: Machine) -> None:
        self._extended[self.retired_so_far - self._extended_start] += 1
        self._extended_start = self.retired_so_far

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
        basic: Counter[int] = Counter()
        for edge in self.edges.values():
            if not edge.after.length:
                basic[edge.before.length + edge.block.length] += edge.count
        return "\n\n".join(
            f"{title}, by length:\n\n" + table(["instructions", "count"], sorted(counts.items()))
            for title, counts in (
                ("Basic blocks", basic),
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
        sizes: Counter[int] = Counter()
        for block, count in self.block_counts().items():
            if starts_loop(block) and (decoded := block.steps[-1].decoded):
                sizes[decoded.ops["bodysize"]] += count
        text = f"Loops: {sizes.total()}"
        if sizes:
            text += f"\nLoop body length (instructions): {_range(sizes)}"
            text += f"\nNumber of iterations: {_range(self._iterations)}"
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
