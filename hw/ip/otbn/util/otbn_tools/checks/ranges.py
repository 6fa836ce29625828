# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""A fact about each byte of DMEM, kept as ranges of addresses that share one."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

Fact = TypeVar("Fact", bound=Hashable)


@dataclass(frozen=True, slots=True)
class Ranges(Generic[Fact]):
    """`facts[i]` holds from `starts[i]` to the next. The first is 0, and neighbours differ."""

    starts: tuple[int, ...]
    facts: tuple[Fact, ...]

    @classmethod
    def of(cls, pieces: Iterable[tuple[int, Fact]]) -> "Ranges[Fact]":
        """From each piece's start and fact, in order."""
        starts: list[int] = []
        facts: list[Fact] = []
        for start, fact in pieces:
            if not facts or fact != facts[-1]:
                starts.append(start)
                facts.append(fact)
        return cls(tuple(starts), tuple(facts))

    def at(self, address: int) -> Fact:
        return self.facts[bisect_right(self.starts, address) - 1]

    def within(self, start: int, end: int) -> tuple[Fact, ...]:
        """The facts about the bytes from `start` up to `end`."""
        return self.facts[bisect_right(self.starts, start) - 1 : bisect_left(self.starts, end)]

    def change(self, start: int, end: int, function: Callable[[Fact], Fact]) -> "Ranges[Fact]":
        """With the function applied to the facts from `start` up to `end`."""
        starts, facts = self.starts, self.facts
        first, last = bisect_right(starts, start) - 1, bisect_left(starts, end)
        changed = tuple(map(function, facts[first:last]))
        if start >= end or changed == facts[first:last]:
            return self
        # The neighbours on both sides take part, as they may now be equal to what they touch.
        left, right = max(bisect_left(starts, start) - 1, 0), bisect_right(starts, end)
        middle = Ranges.of(
            [
                *([(starts[left], facts[left])] if start else []),
                *zip((start, *starts[first + 1 : last]), changed, strict=True),
                (end, facts[right - 1]),
            ]
        )
        return Ranges(
            starts[:left] + middle.starts + starts[right:],
            facts[:left] + middle.facts + facts[right:],
        )

    def set(self, start: int, end: int, fact: Fact) -> "Ranges[Fact]":
        return self.change(start, end, lambda _: fact)

    def merge(self, other: "Ranges[Fact]", join: Callable[[Fact, Fact], Fact]) -> "Ranges[Fact]":
        """With both facts about each byte joined. Joining a fact with itself must not change it."""
        if self == other:
            return self
        starts = sorted({*self.starts, *other.starts})
        return Ranges.of((start, join(self.at(start), other.at(start))) for start in starts)
