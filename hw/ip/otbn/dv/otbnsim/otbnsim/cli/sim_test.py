# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Run an ELF on a simulator and compare the registers and DMEM with expected values."""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from otbn_tools.command import run_command
from otbnsim.dmem import Dmem
from otbnsim.errors import SimulatorError
from otbnsim.expectations import Case, Values, read_case, read_dmem, read_registers
from otbnsim.program import Program
from otbnsim.result import format_register


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("simulator", help="an executable with the flags of standalone.py")
    parser.add_argument("elf")
    parser.add_argument("--expected_regs", metavar="FILE", help="an .exp file")
    parser.add_argument("--expected_dmem", metavar="FILE", help="a .dexp file")
    parser.add_argument("--testcase", metavar="FILE", help="an Hjson file, instead of those two")
    parser.add_argument("--dump-regs", action="store_true", help="print the registers")
    parser.add_argument("-v", "--verbose", action="store_true", help="print PASS on a match")
    args = parser.parse_args(argv)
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


def _simulate(args: argparse.Namespace) -> tuple[dict[str, int], Dmem]:
    with tempfile.TemporaryDirectory() as folder:
        registers, dmem = Path(folder, "regs"), Path(folder, "dmem")
        testcase = ["--testcase", Path(args.testcase).absolute()] if args.testcase else []
        dumps = ["--dump-regs", registers, "--dump-dmem", dmem]
        status = subprocess.run([args.simulator, *testcase, *dumps, "--", args.elf]).returncode
        if status:
            raise SimulatorError(f"ERROR: {args.simulator} exited with status {status}")
        if args.dump_regs:
            print(registers.read_text(), end="")
        return read_registers(str(registers)), Dmem.from_dump(dmem.read_bytes())


def _mismatch(place: str, expected: str, actual: str) -> str:
    return f"ERROR: Mismatch for {place}:\n  Expected: {expected}\n  Actual:   {actual}"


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
        if actual != data[::-1].hex():
            yield _mismatch(f"dmem {symbol}", data[::-1].hex(), actual)


def _test(args: argparse.Namespace) -> int:
    program = Program.load(args.elf)
    case = _read_case(args, program)
    mismatches = list(_mismatches(case.expected, *_simulate(args), program))
    if mismatches or args.verbose:
        print("\n".join(mismatches) or "PASS")
    return 1 if mismatches else 0


def main(argv: Sequence[str] | None = None) -> int:
    args = _parse(argv)
    return run_command(lambda: _test(args))
