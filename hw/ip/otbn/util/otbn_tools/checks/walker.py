# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Carry what is known statically along every path through a routine.

Where paths meet, their states are joined, and a loop is followed until its state settles. That is
quick, but forgets where a pointer is. So for as long as its `effort` lasts, the walker follows
loops pass by pass, and keeps paths apart that differ in a GPR which decides an address or a count.
Either way, a state covers every run that gets there.
"""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Set
from enum import Enum, auto
from typing import NamedTuple

from otbn_tools.checks import intervals
from otbn_tools.checks.code import MAX_DEPTH, Code, Kind
from otbn_tools.checks.effects import Effect, declassify
from otbn_tools.checks.marks import Mark
from otbn_tools.checks.shape import Shape
from otbn_tools.checks.start import Start
from otbn_tools.checks.state import DMEM_BYTES, Count, Draft, State

# The steps that a thorough walk takes before it goes on as a quick one would. An instruction is a
# step, and where paths part or meet there is the work of several.
THOROUGH = 4_000_000
_STEPS_OF_AN_EDGE = 10
_MAX_PASSES = DMEM_BYTES // 4
_MAX_PATHS = 256  # that are kept apart at one instruction


class Exit(Enum):
    """How control leaves a routine or a loop body."""

    BODY_END = auto()
    RETURN = auto()
    STOP = auto()
    LOST = auto()  # The path cannot be followed any further.


Exits = list[tuple[Exit, State]]


class _Scope(NamedTuple):
    """The routine at `entry`, or a loop's body in it that ends at `body_end`."""

    entry: int
    quiet: bool  # its leaks are accepted
    wanted: int = 0  # the GPRs that are decisive after its return
    depth: int = 0
    body_end: int | None = None


class _Edge(NamedTuple):
    """The way on from the instruction at `pc`."""

    pc: int
    to: int | Exit
    state: State
    jumps: bool = False
    certain: bool = True  # false if a branch could go either way


class Walker:
    """Gathers `leaks`, but from a jump or call to an `ignored` address up to the next return.

    Each node that an instruction writes gains the bits of `stain`. A walker that is `counting`
    keeps `State.executed`, and takes x1 for a call stack whatever the program does with it.
    """

    def __init__(
        self,
        code: Code,
        *,
        effort: int = 0,
        ignored: Set[int] = frozenset(),
        marks: Iterable[Mark] = (),
        stain: int = 0,
        counting: bool = False,
    ) -> None:
        self._code = code
        self._shape = Shape(code, branches_matter=counting)
        self._effort = effort
        self._ignored = ignored
        self._marks = defaultdict[int, list[Mark]](list)
        for mark in marks:
            self._marks[mark.pc].append(mark)
        self._stain = stain
        self._counting = counting
        self._effects: dict[int, Effect] = {}
        self._known: dict[Hashable, Exits] = {}
        self._lost: dict[int, str] = {}
        self._start = Start()
        self.steps = 0
        self.leaks: dict[tuple[int, str], int] = {}

    def walk(self, entry: int, start: Start) -> Exits:
        """The states in which a routine can be left."""
        if start != self._start:
            self._known.clear()
        self._start, self.steps = start, 0
        return self._paths(entry, start.state, _Scope(entry, entry in self._ignored))

    def dead_ends(self) -> list[str]:
        """A message for each place at which a path had to be given up."""
        return [f"{why}: {self._code.describe(pc)}" for pc, why in sorted(self._lost.items())]

    def _decisive(self, pc: int, scope: _Scope) -> int:
        if self.steps >= self._effort:
            return 0
        return self._shape.decisive(scope.entry, scope.wanted).get(pc, 0)

    def _signature(self, pc: int, state: State, scope: _Scope, without: int = 0) -> Hashable:
        """States at one address are joined if they have the same signature."""
        mask = self._decisive(pc, scope) & ~without
        values = enumerate(state.values)
        return tuple((gpr, low) for gpr, (low, high) in values if mask >> gpr & 1 and low == high)

    def _paths(self, entry: int, state: State, scope: _Scope) -> Exits:
        """Follow a routine, or one pass through a loop's body."""
        exits: dict[tuple[Exit, Hashable], State] = {}
        numbers: dict[tuple[int, bool, Hashable], int] = {}
        apart: Counter[int] = Counter()
        states = [state]
        pending = [(entry, entry, 0, scope.quiet)]
        while pending:
            _, pc, number, quiet = heapq.heappop(pending)
            for edge in self._edges(pc, states[number], scope._replace(quiet=quiet)):
                to = edge.to
                if isinstance(to, Exit):
                    apart_too = to == Exit.RETURN and len(exits) < _MAX_PATHS
                    way = (to, self._signature(edge.pc, edge.state, scope) if apart_too else ())
                    exits[way] = edge.state.join(exits.get(way))
                    continue
                repeats = edge.jumps and (
                    self._code.target(edge.pc) is None
                    or (to <= edge.pc and edge.pc in self._shape.reached(to))
                )
                # The passes of a loop that may end at any time are not told apart.
                moving = self._shape.changed(to, edge.pc) if repeats and not edge.certain else 0
                hushed = quiet or (edge.jumps and to in self._ignored)
                place = (to, hushed, self._signature(to, edge.state, scope, moving))
                if place not in numbers and apart[to] >= _MAX_PATHS:
                    place = (to, hushed, ())
                known = numbers.setdefault(place, len(states))
                if known == len(states):
                    apart[to] += 1
                    states.append(edge.state)
                elif (joined := states[known].join(edge.state, repeats)) != states[known]:
                    states[known] = joined
                else:
                    continue
                # Going back waits for the other paths that may do so, to take them all at once.
                turn = self._shape.last_jump_to.get(to, to) + 1 if to <= edge.pc else to
                if (turn, to, known, hushed) not in pending:
                    heapq.heappush(pending, (turn, to, known, hushed))
        return [(way, after) for (way, _), after in exits.items()]

    def _edges(self, pc: int, state: State, scope: _Scope) -> Iterator[_Edge]:
        """Run on from `pc` to where paths part or meet."""
        code, draft, first = self._code, Draft(state), pc

        def now() -> State:
            length = (pc - first) // 4 + 1
            self.steps += length + _STEPS_OF_AN_EDGE
            counted = length * self._counting
            return draft.state(state.executed.plus(Count(counted, counted)))

        while (kind := code.kind(pc)) == Kind.PLAIN:
            if not self._execute(pc, draft, scope.quiet):
                return
            if pc == scope.body_end or pc + 4 in self._shape.last_jump_to:
                yield _Edge(pc, Exit.BODY_END if pc == scope.body_end else pc + 4, now())
                return
            pc += 4
        if kind == Kind.FAULT:
            return
        ops = code.insns[pc].ops
        low, high = intervals.plus(draft.values[ops.get("grs1", 0)], ops.get("offset", 0))
        if not self._execute(pc, draft, scope.quiet):
            return
        if pc == scope.body_end and kind != Kind.STOP:  # a LOOP error
            return
        after, target = now(), code.target(pc)
        if kind in (Kind.STOP, Kind.RETURN):
            yield _Edge(pc, Exit.STOP if kind == Kind.STOP else Exit.RETURN, after)
        elif kind == Kind.LOOP:
            for way, result in self._inner(self._loop, pc, after, scope):
                yield _Edge(pc, code.body_end(pc) + 4 if way == Exit.BODY_END else way, result)
        elif kind == Kind.BRANCH:
            yield from self._branch(pc, after)
        elif target is None and low != high:
            self._lost[pc] = "cannot tell where this goes"
            yield _Edge(pc, Exit.LOST, after)
        elif kind == Kind.JUMP:
            yield _Edge(pc, low if target is None else target, after, jumps=True)
        else:
            target = low if target is None else target
            quiet = scope.quiet or target in self._ignored
            callee = _Scope(target, quiet, self._decisive(pc + 4, scope), scope.depth)
            for way, result in self._inner(self._paths, target, after, callee):
                yield _Edge(pc, pc + 4 if way == Exit.RETURN else way, result)

    def _execute(self, pc: int, draft: Draft, quiet: bool) -> bool:
        """Apply one instruction and note what it leaks. Returns whether the path goes on."""
        if (effect := self._effects.get(pc)) is None:
            if self._code.uses_stack_as_data(pc) and not self._counting:
                self._lost[pc] = "cannot tell where returns go after this use of x1"
                return False
            effect = self._effects[pc] = Effect(pc, self._code.insns[pc], self._stain)
        for mark in self._marks.get(pc, ()):
            declassify(mark, draft)
        for what, slots in effect.reveals:
            for slot in slots:
                if draft.secrets[slot] and not quiet:
                    self.leaks[pc, what] = self.leaks.get((pc, what), 0) | draft.secrets[slot]
        effect.apply(draft)
        if pc in self._code.pauses:
            self._start.let_host_write(draft)
        return True

    def _branch(self, pc: int, state: State) -> Iterator[_Edge]:
        insn, ops = self._code.insns[pc]
        gprs = ops["grs1"], ops["grs2"]
        left, right = (state.values[gpr] for gpr in gprs)
        ways = [intervals.assume(insn.mnemonic, taken, left, right) for taken in (False, True)]
        for taken, narrowed in enumerate(ways):
            if narrowed:
                values = list(state.values)
                for gpr, value in zip(gprs, narrowed, strict=True):
                    values[gpr] = value if gpr > 1 else values[gpr]
                to = pc + (ops["offset"] if taken else 4)
                yield _Edge(
                    pc, to, state._replace(values=tuple(values)), bool(taken), not all(ways)
                )

    def _inner(
        self, follow: Callable[[int, State, _Scope], Exits], pc: int, state: State, scope: _Scope
    ) -> Exits:
        """Follow a call or a whole loop, unless that has been done in this state before."""
        if scope.depth >= MAX_DEPTH:  # it faults, but a count has no bound to give for recursion
            return [(Exit.LOST, state)]
        key = (follow, pc, state.restarted(), scope._replace(depth=scope.depth + 1))
        if (exits := self._known.get(key)) is None:
            exits = self._known[key] = follow(*key[1:])
        return [(way, result.after(state.executed)) for way, result in exits]

    def _loop(self, pc: int, state: State, scope: _Scope) -> Exits:
        ops = self._code.insns[pc].ops
        least, most = state.values[ops["grs"]] if "grs" in ops else (ops["iterations"],) * 2
        scope = scope._replace(body_end=self._code.body_end(pc))
        # Even a quick walk follows a loop over the WDRs pass by pass, to know which it touches.
        effort = THOROUGH + self._effort if self._code.indexes(pc) and most <= 32 else self._effort
        exits: dict[Exit, State] = {}
        done, executed = 0, Count()

        def leave(way: Exit, after: State) -> None:
            exits[way] = after.join(exits.get(way))

        while done < most <= _MAX_PASSES and self.steps < effort:
            end = None
            for way, after in self._paths(pc + 4, state, scope):
                if way == Exit.BODY_END:
                    end = after.after(executed)
                else:
                    leave(way, after.after(executed))
            if end is None:
                return list(exits.items())
            done, executed = done + 1, end.executed
            if done >= least:
                leave(Exit.BODY_END, end)
            previous, state = state, end.restarted()
            if state == previous:
                break

        while done < most:  # find a state that covers all the passes that are left
            results = self._paths(pc + 4, state, scope)
            end = dict(results).get(Exit.BODY_END)
            previous, state = state, state.join(end and end.restarted(), widen=True)
            if state == previous:
                one = end.executed if end else Count()
                left = math.inf if least != most > intervals.SMALL else most - done
                for way, after in results:
                    sooner = max(least - done - 1, 0) if way == Exit.BODY_END else 0
                    leave(way, after.after(executed.plus(one.times(sooner, left - 1))))
                break
        return list(exits.items())
