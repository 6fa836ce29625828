# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Carry what is known statically along every path through a routine."""

import heapq
from collections.abc import Iterator, Set

from otbn_tools.checks import dataflow
from otbn_tools.checks.code import MAX_DEPTH, Code, Exit, Kind
from otbn_tools.checks.dataflow import State

Exits = dict[Exit, State]


class Walker:
    """Follows every path, looking at a routine once for each state that it is called in.

    It gathers `leaks`, except inside the `ignored` routines, and the places past which it
    cannot follow a path. Each node that an instruction writes gains the bits of `mark`.
    """

    def __init__(self, code: Code, ignored: Set[int] = frozenset(), mark: int = 0) -> None:
        self._mark = mark
        self._code = code
        self._ignored = ignored
        self._known: dict[tuple[int, int | None, State, int, bool], Exits] = {}
        self.leaks: dict[tuple[int, str], int] = {}
        self._lost: dict[int, str] = {}

    def dead_ends(self) -> list[str]:
        """A message for each place at which a path had to be given up."""
        return [f"{why}: {self._code.describe(pc)}" for pc, why in sorted(self._lost.items())]

    def _loop(self, pc: int, state: State, depth: int, quiet: bool) -> Exits:
        ops = self._code.insns[pc].ops
        end = self._code.body_end(pc)
        count = ops["iterations"] if "iterations" in ops else state.constants[ops["grs"]]
        # A loop that walks over the WDRs is followed pass by pass, to know which ones it touches.
        body = (self._code.insns[at] for at in range(pc + 4, end + 4, 4) if at in self._code.insns)
        walks = any(insn.constraint == "one-increment" for insn, _ in body)
        passes = count if walks and count is not None and count <= 32 else None
        exits: Exits = {}
        while passes != 0:
            result = self._walk(pc + 4, end, state, depth + 1, quiet)
            for way, after in result.items():
                exits[way] = after if way == Exit.BODY_END else after.join(exits.get(way))
            if Exit.BODY_END not in result:
                exits.pop(Exit.BODY_END, None)
                break
            previous, state = state, result[Exit.BODY_END].join(None if passes else state)
            passes = passes and passes - 1
            if state == previous:
                break
        return exits

    def _successors(
        self, pc: int, body_end: int | None, state: State, depth: int, quiet: bool
    ) -> Iterator[tuple[int | Exit, State]]:
        kind = self._code.kind(pc)
        if kind == Kind.FAULT:
            return
        if self._code.uses_stack_as_data(pc):
            self._lost[pc] = "cannot tell where returns go after this use of x1"
            return
        if self._code.uses_reserved_register(pc):
            self._lost[pc] = "cannot follow data through a register that this OTBN lacks"
            return
        decoded = self._code.insns[pc]
        for what, secrets in dataflow.observables(decoded, state):
            if secrets and not quiet:
                self.leaks[pc, what] = self.leaks.get((pc, what), 0) | secrets
        after = dataflow.step(decoded, state, self._mark)
        target = self._code.target(pc)
        if kind in (Kind.CALL, Kind.JUMP) and target is None:
            if (base := state.constants[decoded.ops["grs1"]]) is None:
                self._lost[pc] = "cannot tell where this goes"
                return
            target = base + decoded.ops["offset"]

        if kind in (Kind.STOP, Kind.RETURN):
            yield Exit.STOP if kind == Kind.STOP else Exit.RETURN, after
        elif kind == Kind.LOOP:
            for way, result in self._loop(pc, after, depth, quiet).items():
                yield self._code.body_end(pc) + 4 if way == Exit.BODY_END else way, result
        elif target is None:
            yield Exit.BODY_END if pc == body_end else pc + 4, after
        elif kind == Kind.CALL:
            for way, result in self._walk(target, None, after, depth + 1, quiet).items():
                yield pc + 4 if way == Exit.RETURN else way, result
        else:
            taken = dataflow.is_taken(decoded, state) if kind == Kind.BRANCH else True
            if taken is not False:
                yield target, after
            if taken is not True:
                yield pc + 4, after

    def _walk(
        self, entry: int, body_end: int | None, state: State, depth: int, quiet: bool
    ) -> Exits:
        """The state at each way out of a routine, or of one pass through a loop's body."""
        quiet |= body_end is None and entry in self._ignored
        key = (entry, body_end, state, depth, quiet)
        if key in self._known or depth > MAX_DEPTH:
            return self._known.get(key, {})
        exits: Exits = {}
        states = {entry: state}
        pending = [entry]
        while pending:
            pc = heapq.heappop(pending)
            for node, after in self._successors(pc, body_end, states[pc], depth, quiet):
                if isinstance(node, Exit):
                    exits[node] = after.join(exits.get(node))
                elif (joined := after.join(states.get(node))) != states.get(node):
                    states[node] = joined
                    if node not in pending:
                        heapq.heappush(pending, node)
        self._known[key] = exits
        return exits

    def walk(self, entry: int, state: State) -> Exits:
        """The state at each way out of a routine."""
        return self._walk(entry, None, state, 0, False)
