# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Bound the number of instructions in a run, or in a call of one routine, that does not fault."""

import argparse
import graphlib
import heapq
import math
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from otbn_tools.checks.code import MAX_DEPTH, Code, Exit, Kind
from otbn_tools.command import run_command
from otbn_tools.errors import ToolError


class Count(NamedTuple):
    """A number of instructions. `most` is infinite if nothing bounds it."""

    least: int
    most: int | float

    def plus(self, other: "Count") -> "Count":
        """The count of this and then the other."""
        return Count(self.least + other.least, self.most + other.most)

    def times(self, least: int, most: int | float) -> "Count":
        """The count of this, repeated."""
        return Count(self.least * least, self.most * most if most else 0)


Node = int | Exit
Summary = dict[Exit, Count]
# For each node, the edges that lead to it, with their sources.
Graph = dict[Node, list[tuple[int, Count]]]

_ONE = Count(1, 1)
_UNKNOWN = dict.fromkeys((Exit.RETURN, Exit.STOP), Count(1, math.inf))


def _bounds(graph: Graph, entry: int, end: Exit) -> Count:
    """The shortest and the longest path from `entry` to `end`, searching backwards."""
    least: dict[Node, int] = {end: 0}
    queue = [(count.least, source) for source, count in graph[end]]
    heapq.heapify(queue)
    while queue:
        distance, node = heapq.heappop(queue)
        if node not in least:
            least[node] = distance
            for source, count in graph[node]:
                heapq.heappush(queue, (distance + count.least, source))
    most: dict[Node, int | float] = {}
    sources: dict[Node, list[Node]] = {node: [pc for pc, _ in graph[node]] for node in least}
    try:
        for step in graphlib.TopologicalSorter(sources).static_order():
            most[step] = max((most[pc] + count.most for pc, count in graph[step]), default=0)
    except graphlib.CycleError:
        return Count(least[entry], math.inf)
    return Count(least[entry], most[end])


class _Counter:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._summaries: dict[tuple[int, int | None], Summary] = {}
        self._depth = 0

    def _loop_edges(self, pc: int) -> Iterator[tuple[Node, Count]]:
        end = self._code.body_end(pc)
        fixed = self._code.insns[pc].ops.get("iterations")
        least, most = (1, math.inf) if fixed is None else (fixed, fixed)
        if least == 0:
            return
        body = self.summary(pc + 4, end)
        whole = body.get(Exit.BODY_END, Count(0, 0))
        for way, count in body.items():
            if way == Exit.BODY_END:
                yield end + 4, _ONE.plus(count.times(least, most))
            else:
                before = whole.times(0, most - 1) if whole.most else whole
                yield way, _ONE.plus(before).plus(count)

    def _edges(self, pc: int, body_end: int | None) -> Iterator[tuple[Node, Count]]:
        kind = self._code.kind(pc)
        if kind == Kind.STOP:
            yield Exit.STOP, _ONE
        elif kind == Kind.PLAIN:
            yield Exit.BODY_END if pc == body_end else pc + 4, _ONE
        elif kind == Kind.FAULT or pc == body_end:
            return
        elif kind == Kind.RETURN:
            yield Exit.RETURN, _ONE
        elif kind == Kind.LOOP:
            yield from self._loop_edges(pc)
        elif kind == Kind.CALL:
            target = self._code.target(pc)
            for way, count in (_UNKNOWN if target is None else self.summary(target)).items():
                yield pc + 4 if way == Exit.RETURN else way, _ONE.plus(count)
        elif (target := self._code.target(pc)) is None:
            yield from _UNKNOWN.items()
        else:
            yield target, _ONE
            if kind == Kind.BRANCH:
                yield pc + 4, _ONE

    def summary(self, entry: int, body_end: int | None = None) -> Summary:
        """The count for each way out of a routine, or of one pass through a loop's body."""
        if (entry, body_end) in self._summaries:
            return self._summaries[entry, body_end]
        # This stands in while the answer is being worked out, which is for recursion.
        unknown = _UNKNOWN | ({} if body_end is None else {Exit.BODY_END: _UNKNOWN[Exit.STOP]})
        if self._depth > MAX_DEPTH:
            return unknown
        self._summaries[entry, body_end] = unknown
        self._depth += 1
        graph: Graph = defaultdict(list, {entry: []})
        pending = [entry]
        while pending:
            pc = pending.pop()
            for node, count in self._edges(pc, body_end):
                if isinstance(node, int) and node not in graph:
                    pending.append(node)
                graph[node].append((pc, count))
        self._depth -= 1
        result = {way: _bounds(graph, entry, way) for way in Exit if way in graph}
        self._summaries[entry, body_end] = result
        return result


def count_range(code: Code, subroutine: str | None = None) -> Count:
    """The bounds for the program, up to `ecall`, or for a routine, up to `ret` or `ecall`."""
    summary = _Counter(code).summary(code.routine(subroutine) if subroutine else 0)
    counts = [count for way, count in summary.items() if subroutine or way == Exit.STOP]
    if not counts:
        goal = f"from {subroutine} reaches ret or ecall" if subroutine else "reaches ecall"
        raise ToolError(f"{code.program.path}: no path {goal}")
    return Count(min(count.least for count in counts), max(count.most for count in counts))


def _main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("elf", type=Path, help="the linked program")
    parser.add_argument("--subroutine", help="count one call of this routine")
    args = parser.parse_args()
    count = count_range(Code(args.elf), args.subroutine)
    print(f"Minimum instruction count: {count.least}")
    if count.most == math.inf:
        print("The maximum instruction count is unknown.")
    else:
        print(f"Maximum instruction count: {count.most}")
    return 0


def main() -> int:
    """The command get_instruction_count_range.py."""
    return run_command(_main)
