# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Helpers for the generators of `otbn_autogen_sim_test`. Values are little-endian bytes."""

import argparse
import functools
import json
import random
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TextIO

_WORD_BYTES, _WDR_BYTES = 4, 32


def _hex(value: bytes, digits: int, max_bytes: int) -> str:
    if len(value) > max_bytes:
        raise ValueError(f"expected at most {max_bytes} bytes, found {len(value)}")
    return "0x" + bytes(reversed(value)).hex().zfill(digits)


def itoa_dmem(value: bytes) -> str:
    """A value in DMEM, whose length is that of the text: two digits a byte."""
    return _hex(value, 0, len(value))


def itoa_gpr(value: bytes) -> str:
    """A GPR's value. As in OpenTitan, it may have up to 8 bytes."""
    return _hex(value, 2 * _WORD_BYTES, 8)


def itoa_wdr(value: bytes) -> str:
    """A WDR's value."""
    return _hex(value, 2 * _WDR_BYTES, _WDR_BYTES)


def write_test_data(inputs: Mapping[str, bytes], data_file: TextIO) -> None:
    """Write a `.data` section in which each name is a global symbol.

    A value of up to 4 bytes is one word. A longer one is whole rows of 32 bytes.
    """
    lines = [".data"]
    for name, value in inputs.items():
        if not re.fullmatch(r"[A-Za-z_.$][\w.$]*", name, re.ASCII):
            raise ValueError(f"{name!r} cannot be a symbol's name")
        unit = _WORD_BYTES if len(value) <= _WORD_BYTES else _WDR_BYTES
        padded = bytes(value) + bytes(-len(value) % unit) or bytes(unit)
        lines += ["", f".balign {unit}", f".globl {name}", f"{name}:"]
        words = (padded[at : at + _WORD_BYTES] for at in range(0, len(padded), _WORD_BYTES))
        lines += [f"  .word {itoa_gpr(word)}" for word in words]
    data_file.write("\n".join(lines) + "\n")


def write_test_exp(exp: Mapping[str, bytes], exp_file: TextIO) -> None:
    """Write an `.exp` file that expects these values in these registers."""
    for name, value in exp.items():
        if not re.fullmatch(r"[xw]([12]?\d|3[01])|ERR_BITS", name, re.ASCII):
            raise ValueError(f"expected x0 to x31, w0 to w31 or ERR_BITS, found {name!r}")
        exp_file.write(f"{name} = {itoa_wdr(value) if name[0] == 'w' else itoa_gpr(value)}\n")


def testcase(generate: Callable[[], Mapping[str, object]]) -> Callable[[], None]:
    """Make a `main` that takes `[-s SEED] FILE`, seeds `random` and writes the case as JSON."""

    @functools.wraps(generate)
    def main() -> None:
        parser = argparse.ArgumentParser(description=generate.__doc__)
        parser.add_argument("-s", "--seed", type=int, help="for Python's random module")
        parser.add_argument("file", type=Path, metavar="FILE", help="the test case to write")
        args = parser.parse_args()
        random.seed(args.seed)
        text = json.dumps(generate(), indent=2)
        if args.file == Path("-"):
            print(text)
        else:
            args.file.write_text(text + "\n")

    return main
