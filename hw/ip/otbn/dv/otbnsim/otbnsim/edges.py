# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Counts the blocks of a run, each in its context, for the profile and the statistics.

A run passes again and again from the same context through the same block to the same place. What
such an edge means is worked out once, and after that it costs a look-up and a count.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from otbnsim.compiler import Block
from otbnsim.machine import Machine
from otbnsim.state import NO_LOOP, Stall


class Context(NamedTuple):
    """Where a run is, between two blocks."""

    pc: int  # negative at a stop, as `Machine.pc` is for an observer
    callers: tuple[int, ...] = ()  # the sites of the calls that are under way
    loop_end: int = NO_LOOP
    length: int = 0  # of the basic block so far


class Edge:
    __slots__ = ("after", "before", "block", "count", "hook", "loop_end", "next", "stack", "waits")

    def __init__(self, before: Context, block: Block, after: Context, known: dict[int, "Edge"]):
        self.before, self.block, self.after = before, block, after
        self.count = 0
        self.waits: defaultdict[tuple[int, Stall], int] = defaultdict(int)
        self.hook: Callable[[Machine], None] | None = None  # called at each passing
        self.next = known  # the edges from `after` that were taken last, by where they lead
        self.loop_end = after.loop_end
        self.stack: list[int] = []  # as it was when the edge was last taken


def starts_loop(block: Block) -> bool:
    return block.steps[-1].mnemonic in ("loop", "loopi")


class EdgeCounter:
    """An observer. A basic block ends at a branch, a jump, `ecall` or the end of a loop's body."""

    single_step = False

    def __init__(self) -> None:
        self.edges: dict[tuple[Context, Block, Context], Edge] = {}
        self.retired_so_far = 0
        self._known: defaultdict[Context, dict[int, Edge]] = defaultdict(dict)
        self._sites: set[int] = set()
        self._context = Context(0)
        self._next: dict[int, Edge] = {}

    def retired(self, machine: Machine, block: Block) -> None:
        state, edge = machine.state, self._next.get(machine.pc)
        if (
            edge is None
            or edge.block is not block
            or edge.stack != state.stack
            or edge.loop_end != state.loop_end
        ):
            edge = self._next[machine.pc] = self._find(machine, block)
        edge.count += 1
        self._context, self._next = edge.after, edge.next
        self.retired_so_far += block.length
        if edge.hook:
            edge.hook(machine)
        if state.waits:
            for key, cycles in state.waits.items():
                edge.waits[key] += cycles
            state.waits.clear()

    def _find(self, machine: Machine, block: Block) -> Edge:
        state, before, last = machine.state, self._context, block.steps[-1]
        if block.start not in (before.pc, ~before.pc):  # another run has begun
            before = Context(block.start)
        if block.calls:
            self._sites.add(last.pc)
        leaves = last.pc == before.loop_end or (
            last.decoded and not last.decoded.insn.straight_line
        )
        length = 0 if leaves and not starts_loop(block) else before.length + block.length
        callers = tuple(top - 4 for top in state.stack if top - 4 in self._sites)
        key = before, block, Context(machine.pc, callers, state.loop_end, length)
        if key not in self.edges:
            self.edges[key] = Edge(*key, self._known[key[2]])
            self._meet(self.edges[key])
        self.edges[key].stack = state.stack.copy()
        return self.edges[key]

    def _meet(self, edge: Edge) -> None:
        """Called with each new edge, before it is counted."""
