# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The assembler's passes in order, and its command line."""

import argparse
import os
import re
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from otbn_tools.assembler import gas
from otbn_tools.assembler.evaluate import evaluate
from otbn_tools.assembler.expand import expand
from otbn_tools.assembler.gas import Options
from otbn_tools.assembler.loops import resolve_loops
from otbn_tools.assembler.lower import lower
from otbn_tools.assembler.program import parse_program
from otbn_tools.assembler.source import Report, read_statements
from otbn_tools.command import check_outputs, pass_on, run_command
from otbn_tools.stale import removed_on_failure
from otbn_tools.textfile import read_text

__all__ = ["Options", "assemble", "main", "translate", "write_object"]

_STDIN = "--"
# The flags of GNU as that name a further output: a listing, and a rule for make.
_WRITES = re.compile(r"(?:-a[a-z]*|--?MD)=(.+)")


class Unit(NamedTuple):
    """Sources as plain RISC-V text, with the files that went into it and the warnings so far."""

    text: gas.Text
    inputs: Sequence[str]
    report: Report


def translate(files: Sequence[str], options: Options) -> Unit:
    """Every pass but the last. It writes nothing."""
    report = Report()
    statements = []
    for file in files:
        name, descriptor = ("stdin", 0) if file == _STDIN else (file, None)
        statements += read_statements(name, read_text(name, descriptor), report)
    report.stop_on_errors()
    with tempfile.TemporaryDirectory() as folder:
        flat, included = expand(statements, options, Path(folder), report)
        items = parse_program(flat, options.defsyms, report)
        evaluate(items, options, Path(folder), report)
    resolve_loops(items, report)
    inputs = ["/dev/stdin" if file == _STDIN else file for file in files]
    return Unit(lower(items, report), inputs + included, report)


def write_object(unit: Unit, output: Path, options: Options) -> list[str]:
    """The last pass. Returns the warnings."""
    report = unit.report
    if "--fatal-warnings" in options.flags:
        report.errors += report.warnings
        report.stop_on_errors()
    args = [*options.shared_args(), f"--debug-prefix-map={os.getcwd()}=.", *options.flags]
    result = gas.run_gas(unit.text, [*args, "-o", output])
    pass_on(result.stdout, sys.stdout)
    for message in gas.messages(result, {gas.STDIN: unit.text}):
        message.add_to(report)
    report.stop_on_errors()
    return [] if {"-W", "--no-warn"} & set(options.flags) else report.warnings


def assemble(files: Sequence[str], output: Path, options: Options) -> list[str]:
    """Assemble the files as one unit. Returns the warnings, and raises ToolError on errors."""
    outputs = [output, *(named[1] for flag in options.flags if (named := _WRITES.match(flag)))]
    check_outputs(outputs, files)
    with removed_on_failure(output):
        unit = translate(files, options)
    check_outputs(outputs, unit.inputs)
    with removed_on_failure(output):
        return write_object(unit, output, options)


def _parse_args(argv: Sequence[str]) -> tuple[argparse.Namespace, Options]:
    """Read a command line. Flags that it does not know are for GNU as."""
    parser = argparse.ArgumentParser(
        prog="otbn_as.py",
        description="Assemble OTBN source files as one unit. Other flags go to GNU as.",
        allow_abbrev=False,
    )
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="none, or --, means standard input"
    )
    parser.add_argument("-o", dest="output", type=Path, default=Path("a.out"), help="object file")
    parser.add_argument(
        "-I",
        dest="includes",
        action="append",
        default=[],
        metavar="DIR",
        help="search DIR for included files",
    )
    parser.add_argument(
        "--defsym", action="append", default=[], metavar="NAME=VALUE", help="define a constant"
    )
    parser.add_argument("--MD", "-MD", help=argparse.SUPPRESS)  # Its value is not a source.
    parser.add_argument(
        "--otbn-translate",
        action="store_true",
        help="print the plain RISC-V text in place of assembling it",
    )
    # To argparse, -- would end the flags.
    args, flags = parser.parse_known_intermixed_args(["-" if a == _STDIN else a for a in argv])
    args.files = [_STDIN if file == "-" else file for file in args.files] or [_STDIN]
    flags += [f"--MD={args.MD}"] if args.MD else []
    return args, Options(args.includes, args.defsym, flags)


def _main(argv: Sequence[str]) -> int:
    args, options = _parse_args(argv)
    if "--version" in options.flags:
        print(gas.run_gas(gas.Text(), ["--version"]).stdout, end="")
        return 0
    if args.otbn_translate:
        unit = translate(args.files, options)
        sys.stdout.buffer.write(str(unit.text).encode("utf-8", "surrogateescape"))
        warnings = unit.report.warnings
    else:
        warnings = assemble(args.files, args.output, options)
    for warning in warnings:
        print(warning, file=sys.stderr)
    return 0


def main(argv: Sequence[str] | None = None) -> int:
    """The command otbn_as.py."""
    return run_command(lambda: _main(sys.argv[1:] if argv is None else argv))
