# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Registers as values in expressions.

A register is its number plus a large offset for its file. So `.equ acc, w8` and `acc+2*i` need
nothing but GNU as's arithmetic, and a GPR, a WDR and a plain number still cannot be mixed up.
"""

# An ELF symbol keeps 32 bits, and so the letter as well as the number: 0x78000005 is x5.
GPR_BASE = 1 << 40 | ord("x") << 24
WDR_BASE = 1 << 52 | ord("w") << 24

REGISTERS = {f"x{i}": GPR_BASE + i for i in range(32)} | {f"w{i}": WDR_BASE + i for i in range(32)}

_ABI_ORDER = [
    *("zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1"),
    *(f"a{i}" for i in range(8)),
    *(f"s{i}" for i in range(2, 12)),
    *(f"t{i}" for i in range(3, 7)),
]
ABI_NAMES = {name: GPR_BASE + i for i, name in enumerate(_ABI_ORDER)} | {"fp": GPR_BASE + 8}


def is_number(value: int) -> bool:
    """Whether a value is of a size that no register went into."""
    return abs(value) < 1 << 36


def describe(value: int) -> str:
    """A value as the programmer would write it, even if it lies outside its register file."""
    for letter, base in (("x", GPR_BASE), ("w", WDR_BASE)):
        if abs(number := value - base) < 1 << 32:
            return f"{letter}{number}" if number >= 0 else f"{letter}0{number}"
    return str(value)
