# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Where a run's cycles go, by call path, function and instruction."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from otbnsim.compiler import Block
from otbnsim.edges import Edge, EdgeCounter
from otbnsim.errors import SimulatorError
from otbnsim.program import Program
from otbnsim.state import Stall
from otbnsim.text import table


@dataclass
class Cost:
    instructions: int = 0
    stalls: Counter[Stall] = field(default_factory=Counter)

    @property
    def cycles(self) -> int:
        return self.instructions + self.stalls.total()

    def add(self, other: "Cost") -> None:
        self.instructions += other.instructions
        self.stalls.update(other.stalls)


@dataclass
class FunctionCost:
    calls: int = 0
    inclusive: Cost = field(default_factory=Cost)
    exclusive: Cost = field(default_factory=Cost)


def _costs(edges: Iterable[Edge]) -> dict[int, Cost]:
    costs: defaultdict[int, Cost] = defaultdict(Cost)
    for edge in edges:
        for step in edge.block.steps:
            cost = costs[step.pc]
            cost.instructions += edge.count
            cost.stalls[Stall.INTERLOCK] += edge.count * step.interlock
            cost.stalls[Stall.MULTICYCLE] += edge.count * (step.cycles - step.interlock - 1)
        for (pc, cause), cycles in edge.waits.items():
            costs[pc].stalls[cause] += cycles
    return dict(costs)


class Profile(EdgeCounter):
    """An observer that adds up all the runs that it sees, without their fixed 13 cycles.

    An instruction belongs to the nearest function that starts at or before it. Functions start at
    the targets of calls, and at labels that are global or of type `@function`.
    """

    def __init__(self, program: Program) -> None:
        super().__init__()
        self.program = program

    @property
    def calls(self) -> Counter[tuple[int, int]]:
        """By call site and target."""
        calls: Counter[tuple[int, int]] = Counter()
        for edge in self.edges.values():
            if edge.block.calls:
                calls[edge.block.steps[-1].pc, edge.after.pc] += edge.count
        return calls

    def block_counts(self) -> Counter[Block]:
        counts: Counter[Block] = Counter()
        for edge in self.edges.values():
            counts[edge.block] += edge.count
        return counts

    def instructions(self) -> dict[int, Cost]:
        """The cost of each instruction that ran, by address."""
        return _costs(self.edges.values())

    def function_names(self) -> list[str]:
        """The function of each of the program's words."""
        starts = sorted({0, *self.program.function_starts(), *(to for _, to in self.calls)})
        names = [self.program.code_label(start) for start in starts]
        return [names[bisect_right(starts, 4 * i) - 1] for i in range(len(self.program.words))]

    def paths(self) -> dict[tuple[str, ...], Cost]:
        """The exclusive cost of each chain of functions, outermost first."""
        names = self.function_names()
        paths: defaultdict[tuple[str, ...], Cost] = defaultdict(Cost)
        under: defaultdict[tuple[str, ...], list[Edge]] = defaultdict(list)
        for edge in self.edges.values():
            under[tuple(names[site // 4] for site in edge.before.callers)].append(edge)
        for callers, edges in under.items():
            for pc, cost in _costs(edges).items():
                paths[(*callers, names[pc // 4])].add(cost)
        return dict(paths)

    def functions(self) -> dict[str, FunctionCost]:
        """Each function's cost, the dearest first."""
        functions: defaultdict[str, FunctionCost] = defaultdict(FunctionCost)
        for path, cost in self.paths().items():
            functions[path[-1]].exclusive.add(cost)
            for name in dict.fromkeys(path):
                functions[name].inclusive.add(cost)
        for (_, target), count in self.calls.items():
            functions[self.program.code_label(target)].calls += count
        return dict(sorted(functions.items(), key=lambda item: -item[1].inclusive.cycles))

    def table(self) -> str:
        """Cycles by function, with the exclusive ones split into instructions and stalls."""
        total = Cost()
        rows = []
        for name, cost in self.functions().items():
            total.add(cost.exclusive)
            rows.append([name, cost.calls, cost.inclusive.cycles, *_columns(cost.exclusive)])
        rows.append(["(total)", None, total.cycles, *_columns(total)])
        return table(["function", "calls", "inclusive", "exclusive", *_HEADINGS], rows)

    def listing(self, function: str) -> str:
        """One function's instructions, with the cycles of each."""
        names, costs, program = self.function_names(), self.instructions(), self.program
        if function not in names:
            raise SimulatorError(f"the program has no function {function!r}")
        rows = [
            [program.source(pc), program.disassemble(pc), *_columns(costs.get(pc, Cost()))]
            for pc in range(0, 4 * len(names), 4)
            if names[pc // 4] == function
        ]
        return table(["source", "instruction", "cycles", *_HEADINGS], rows)

    def folded_stacks(self) -> Iterator[str]:
        """Lines for flamegraph.pl or speedscope. Stalls are leaves, named in brackets."""
        for path, cost in sorted(self.paths().items()):
            yield f"{';'.join(path)} {cost.instructions}\n"
            for cause in Stall:
                if cost.stalls[cause]:
                    yield f"{';'.join(path)};[{cause.value}] {cost.stalls[cause]}\n"


_HEADINGS = ["insns", *(cause.value for cause in Stall)]


def _columns(cost: Cost) -> list[int | None]:
    return [cost.cycles, cost.instructions, *(cost.stalls[cause] or None for cause in Stall)]
