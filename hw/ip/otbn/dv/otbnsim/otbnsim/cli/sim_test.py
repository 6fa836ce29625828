# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Run an ELF on a simulator and compare the registers and DMEM with expected values."""

import argparse
import functools
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from otbn_tools.command import Last, run_command
from otbn_tools.elf import read_program
from otbn_tools.processes import ends_with_parent
from otbnsim.cli.flags import add_max_cycles
from otbnsim.dmem import Dmem
from otbnsim.errors import SimulatorError
from otbnsim.expectations import Case, Values, read_case, read_dmem, read_registers
from otbnsim.program import Program
from otbnsim.result import format_register

# A longer buffer is shown only round its first wrong byte, by this many bytes on either side.
_SHOWN_WHOLE, _AROUND = 32, 8


class _Expectation(Last):
    """With one of a test's files dropped, or with none left, a pass would be a wrong result."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        namespace.wants_a_file = True
        super().__call__(parser, namespace, values, option_string)

    def repeated(self, parser: argparse.ArgumentParser, value: object) -> None:
        raise argparse.ArgumentError(self, "it is given twice")


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("simulator", help="an executable with the flags of standalone.py")
    parser.add_argument("elf")
    add_file = functools.partial(parser.add_argument, action=_Expectation, metavar="FILE")
    add_file("--expected_regs", help="an .exp file")
    add_file("--expected_dmem", help="a .dexp file")
    add_file("--testcase", help="an Hjson file, instead of those two")
    add_max_cycles(parser)
    parser.add_argument("--masked", action="store_true", help="run on the masked configuration")
    parser.add_argument("--dump-regs", action="store_true", help="print the registers")
    parser.add_argument("-v", "--verbose", action="store_true", help="print PASS on a match")
    args = parser.parse_args(argv, argparse.Namespace(wants_a_file=False))
    if args.wants_a_file and not (args.testcase or args.expected_regs or args.expected_dmem):
        parser.error("every file's name is empty, so nothing would be compared")
    if args.testcase and (args.expected_regs or args.expected_dmem):
        parser.error("--testcase cannot go with --expected_regs or --expected_dmem")
    return args


def _read_case(args: argparse.Namespace, program: Program) -> Case:
    case = read_case(args.testcase, program) if args.testcase else Case()
    if args.expected_regs:
        case.expected.registers = read_registers(args.expected_regs)
    if args.expected_dmem:
        case.expected.dmem = read_dmem(args.expected_dmem, program)
    given = [path for path in (args.testcase, args.expected_regs, args.expected_dmem) if path]
    if given and case.expected == Values():
        print(f"WARNING: no expected value is listed in {' or '.join(given)}", file=sys.stderr)
    if not case.entrypoint:  # a routine's last `ret` is bound to meet an empty call stack
        case.expected.registers.setdefault("ERR_BITS", 0)
    return case


def _simulate(args: argparse.Namespace, elf: bytes, case: Case) -> tuple[dict[str, int], Dmem]:
    """The simulator gets copies of what has been read, as a pipe cannot be read again."""
    with tempfile.TemporaryDirectory() as name:
        registers, dmem, testcase = (Path(name, file) for file in ("regs", "dmem", "case.hjson"))
        flags: list[str | Path] = ["--masked"] if args.masked else []
        if args.testcase:
            testcase.write_text(case.text, "utf-8", "surrogateescape")
            flags += ["--testcase", testcase]
        if args.max_cycles:
            flags += ["--max-cycles", str(args.max_cycles)]
        program = args.elf  # its own name is kept where it can be, for the simulator's messages
        if not os.path.isfile(program) or program.startswith(("/dev/", "/proc/")):
            (program := Path(name, "program.elf")).write_bytes(elf)
        command = [args.simulator, *flags, "--dump-regs", registers, "--dump-dmem", dmem]
        status = subprocess.call([*command, "--", program], preexec_fn=ends_with_parent())
        if status:
            raise SimulatorError(f"ERROR: {args.simulator} exited with status {status}")
        if not (registers.exists() and dmem.exists()):
            raise SimulatorError(f"ERROR: {args.simulator} wrote no dumps: is it a simulator?")
        if args.dump_regs:
            print(registers.read_text(), end="")
        return read_registers(str(registers)), Dmem.from_dump(dmem.read_bytes())


def _mismatch(place: str, expected: str, actual: str) -> str:
    return f"ERROR: Mismatch for {place}:\n  Expected: {expected}\n  Actual:   {actual}"


def _long_mismatch(symbol: str, expected: bytes, dmem: Dmem, start: int) -> str:
    """Where a buffer first differs, and the bytes round that place."""
    wanted = [f"{byte:02x}" for byte in expected]
    found = [
        dmem.read(address, 1).hex() if dmem.first_unwritten(address, 1) is None else "--"
        for address in range(start, start + len(expected))
    ]
    wrong = [offset for offset, byte in enumerate(wanted) if byte != found[offset]]
    first = wrong[0]
    shown = slice(max(first - _AROUND, 0), first + _AROUND + 1)
    lines = [
        _mismatch(f"dmem {symbol}", " ".join(wanted[shown]), " ".join(found[shown])),
        " " * (len("  Expected: ") + 3 * (first - shown.start)) + f"^^ offset {first} ({first:#x})",
        f"  Wrong bytes: {len(wrong)} of {len(wanted)}, up to offset {wrong[-1]}. "
        "Addresses rise to the right" + ("; -- was never written." if "--" in found else "."),
    ]
    return "\n".join(lines)


def _is_padded(expected: bytes, dmem: Dmem, start: int) -> bool:
    """Whether part of a buffer was written, and it matches if the rest counts as zeros."""
    found = [
        dmem.read(address, 1) if dmem.first_unwritten(address, 1) is None else None
        for address in range(start, start + len(expected))
    ]
    return any(found) and b"".join(byte or b"\0" for byte in found) == expected


def _mismatches(
    expected: Values, registers: dict[str, int], dmem: Dmem, program: Program
) -> Iterator[str]:
    for name, value in expected.registers.items():
        if registers.get(name) != value:
            actual = format_register(name, registers[name]) if name in registers else "not dumped"
            yield _mismatch(f"register {name}", format_register(name, value), actual)
    for symbol, data in expected.dmem.items():
        try:
            actual = dmem.read(program.address(symbol), len(data))[::-1].hex()
        except SimulatorError as error:
            actual = str(error)
        if actual == data[::-1].hex():
            continue
        if _is_padded(data, dmem, program.address(symbol)):  # a dump has 0 for those words
            print(f"WARNING: dmem {symbol} matches, but {actual}", file=sys.stderr)
        elif len(data) > _SHOWN_WHOLE:
            yield _long_mismatch(symbol, data, dmem, program.address(symbol))
        else:
            yield _mismatch(f"dmem {symbol}", data[::-1].hex(), actual)


def _test(args: argparse.Namespace) -> int:
    linked = read_program(args.elf)
    program = Program(linked.imem, linked.dmem, linked)
    case = _read_case(args, program)
    mismatches = list(_mismatches(case.expected, *_simulate(args, linked.file, case), program))
    if mismatches or args.verbose:
        print("\n".join(mismatches) or "PASS")
    return 1 if mismatches else 0


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(lambda: _test(_parse(argv)))
