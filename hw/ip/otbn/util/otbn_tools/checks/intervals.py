# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""What is known of a 32-bit value: the least and the greatest that it can be, unsigned."""

import operator
from collections.abc import Callable

Interval = tuple[int, int]

MAX = (1 << 32) - 1
ANY: Interval = (0, MAX)

# Beyond every address, so that a pointer which a loop moves on is not taken to wrap round.
SMALL = 1 << 16

_EXACT: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": operator.sub,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "sll": lambda a, b: a << b % 32,
    "srl": lambda a, b: a >> b % 32,
    "sra": lambda a, b: (a - (a >> 31 << 32)) >> b % 32,
}
OPERATIONS = frozenset(_EXACT)


def exactly(value: int) -> Interval:
    return value & MAX, value & MAX


def _wrapped(low: int, high: int) -> Interval:
    return (low & MAX, high & MAX) if low >> 32 == high >> 32 else ANY


def plus(a: Interval, offset: int) -> Interval:
    return _wrapped(a[0] + offset, a[1] + offset)


def compute(operation: str, a: Interval, b: Interval) -> Interval:
    """The result of one of OPERATIONS."""
    if a[0] == a[1] and b[0] == b[1]:
        return exactly(_EXACT[operation](a[0], b[0]))
    if operation == "add":
        return _wrapped(a[0] + b[0], a[1] + b[1])
    if operation == "sub":
        return _wrapped(a[0] - b[1], a[1] - b[0])
    if operation == "and":
        return 0, min(a[1], b[1])
    if operation in ("or", "xor"):
        return 0, (1 << (a[1] | b[1]).bit_length()) - 1
    if b[0] == b[1] and operation == "sll":
        return _wrapped(a[0] << b[0] % 32, a[1] << b[0] % 32)
    if b[0] == b[1] and operation == "srl":
        return a[0] >> b[0] % 32, a[1] >> b[0] % 32
    return ANY


def hull(a: Interval, b: Interval) -> Interval:
    """What holds whichever of the two did."""
    return a if a == b else (min(a[0], b[0]), max(a[1], b[1]))


def widen(old: Interval, new: Interval) -> Interval:
    """A hull that can only grow a few times, so that following a loop comes to an end."""
    high = old[1] if new[1] <= old[1] else SMALL if new[1] <= SMALL else MAX
    return old[0] if new[0] >= old[0] else 0, high


def meet(a: Interval, b: Interval) -> Interval | None:
    """What holds if both do, or None if they cannot."""
    low, high = max(a[0], b[0]), min(a[1], b[1])
    return (low, high) if low <= high else None


def _without(a: Interval, b: Interval) -> Interval | None:
    if b[0] != b[1]:
        return a
    return meet(a, (a[0] + (a[0] == b[0]), a[1] - (a[1] == b[0])))


def assume(branch: str, taken: bool, a: Interval, b: Interval) -> tuple[Interval, Interval] | None:
    """A branch's operands, given which way it goes. None if it cannot go that way."""
    relation = {"beq": ("!=", "=="), "bne": ("==", "!="), "bltu": (">=", "<"), "bgeu": ("<", ">=")}
    match relation[branch][taken]:
        case "==":
            left = right = meet(a, b)
        case "!=":
            left, right = _without(a, b), _without(b, a)
        case "<":
            left, right = meet(a, (0, b[1] - 1)), meet(b, (a[0] + 1, MAX))
        case _:
            left, right = meet(a, (b[0], MAX)), meet(b, (0, a[1]))
    return (left, right) if left and right else None
