# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The shape of a program's control flow, which tells the walker which paths to keep apart."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from otbn_tools.checks import dataflow
from otbn_tools.checks.code import MAX_DEPTH, Code, Kind

_GPRS = {f"x{index}": index for index in range(2, 32)}


def _mask(nodes: Iterable[str]) -> int:
    return sum(1 << _GPRS[node] for node in nodes if node in _GPRS)


class Shape:
    """Sets of GPRs are masks. With `branches_matter`, the operands of branches are `decisive`."""

    def __init__(self, code: Code, branches_matter: bool) -> None:
        self._code = code
        self._branches_matter = branches_matter
        self._reached: dict[int, set[int]] = {}
        self._decisive: dict[tuple[int, int], dict[int, int]] = {}
        self._depth = 0
        self._changed: dict[tuple[int, int], int] = {}
        jumps = (pc for pc in code.insns if code.kind(pc) in (Kind.BRANCH, Kind.JUMP))
        # For each target of a branch or jump, the last of those that go there.
        self.last_jump_to = {code.target(pc): pc for pc in jumps}

    def _next(self, pc: int) -> Iterator[int]:
        """Where control can go within the routine. A loop's body counts as running once."""
        kind = self._code.kind(pc)
        if kind in (Kind.PLAIN, Kind.BRANCH, Kind.CALL, Kind.LOOP):
            yield pc + 4
        if kind in (Kind.BRANCH, Kind.JUMP) and (target := self._code.target(pc)) is not None:
            yield target

    def reached(self, entry: int) -> set[int]:
        """The addresses that follow from `entry` within the routine."""
        if entry not in self._reached:
            found, pending = {entry}, [entry]
            while pending:
                new = set(self._next(pending.pop())) - found
                found |= new
                pending += new
            self._reached[entry] = found
        return self._reached[entry]

    @cached_property
    def _rules(self) -> dict[int, dataflow.Rule]:
        return {pc: dataflow.rule(decoded) for pc, decoded in self._code.insns.items()}

    def changed(self, first: int, last: int) -> int:
        """The GPRs that the instructions from one address to another write."""
        if (first, last) not in self._changed:
            rules = filter(None, map(self._rules.get, range(first, last + 4, 4)))
            self._changed[first, last] = _mask({node for rule in rules for node in rule.writes})
        return self._changed[first, last]

    def _needs(self, entry: int, wanted: int) -> int:
        """What is decisive at a routine's start. Each GPR is asked for alone, as that is cached."""
        needs = self.decisive(entry, 0).get(entry, 0)
        for gpr in _GPRS.values():
            if wanted >> gpr & 1:
                needs |= self.decisive(entry, 1 << gpr).get(entry, 0)
        return needs

    def _before(self, pc: int, after: int) -> int:
        """What is decisive before an instruction, given what is after it."""
        kind, rule = self._code.kind(pc), self._rules[pc]
        if kind == Kind.CALL and (target := self._code.target(pc)) is not None:
            return self._needs(target, after)
        mask = after
        if written := [node for node in rule.writes if node in _GPRS]:
            mask &= ~_mask(written)
            for node in written:
                mask |= _mask(rule.writes[node]) if after >> _GPRS[node] & 1 else 0
        if self._branches_matter or kind != Kind.BRANCH:
            for nodes in rule.reveals.values():
                mask |= _mask(nodes)
        return mask

    def decisive(self, entry: int, wanted: int) -> dict[int, int]:
        """For each address of a routine, the GPRs whose values go on into an address, an index, a
        count or a jump, or into one of those that are `wanted` after its return."""
        if (entry, wanted) in self._decisive or self._depth > MAX_DEPTH:
            return self._decisive.get((entry, wanted), {})
        code, masks = self._code, defaultdict[int, int](int)
        self._decisive[entry, wanted] = masks  # as it stands, it will do for a recursive call
        following = {pc: [*self._next(pc)] for pc in self.reached(entry) if pc in code.insns}
        for pc in following:
            if code.kind(pc) == Kind.LOOP:
                following.get(code.body_end(pc), []).append(pc + 4)
        self._depth += 1
        seen: dict[int, int] = {}
        settled = False
        while not settled:
            settled = True
            for pc in sorted(following, reverse=True):
                after = wanted if code.kind(pc) == Kind.RETURN else 0
                for later in following[pc]:
                    after |= masks[later]
                if seen.get(pc) != after:
                    seen[pc], settled = after, False
                    masks[pc] |= self._before(pc, after)
        self._depth -= 1
        return masks
