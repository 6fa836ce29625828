# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Run an OTBN program. An output FILE may be - for standard output."""

import argparse
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import Any, TextIO

from otbn_tools import places
from otbn_tools.command import Last, check_outputs, run_command
from otbn_tools.registers import ErrBits
from otbnsim.cli.flags import add_max_cycles, positive
from otbnsim.coverage import lcov
from otbnsim.debug import Observers
from otbnsim.dmem import check_range
from otbnsim.errors import SimulatorError, error_names
from otbnsim.expectations import Case, read_case
from otbnsim.generator import DEFAULT_SEED, seed_from
from otbnsim.machine import Machine, Observer
from otbnsim.profile import Profile
from otbnsim.program import Program
from otbnsim.progress import progress
from otbnsim.result import Result, run_to_end
from otbnsim.state import REGISTERS
from otbnsim.statistics import Statistics, execution_time
from otbnsim.taint import Taint
from otbnsim.trace import CycleTrace, SourceTrace, unit_dump

_OUTPUTS = (
    "dump_units",
    "dump_regs",
    "dump_dmem",
    "dump_stats",
    "profile",
    "flame_graph",
    "trace",
    "coverage",
)
_FILE: dict[str, Any] = {"action": Last, "metavar": "FILE"}
_SIMULATOR_ONLY = (
    "zero_masks",
    "dump_units",
    "verbose",
    "garbage",
    "profile",
    "flame_graph",
    "trace",
    "taint",
)


def _parse(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("elf")
    add = parser.add_argument
    add("--testcase", **_FILE, help="take the entry point and inputs from an Hjson file")
    add("--dump-regs", **_FILE, help="write the registers at the end")
    add("--dump-dmem", **_FILE, help="write DMEM at the end, five bytes a word")
    add("--dump-stats", **_FILE, help="write statistics")
    add("-v", "--verbose", action="store_true", help="print a line for each cycle")

    running = parser.add_argument_group("running")
    add = running.add_argument
    add("--no-extension", action="store_true", help="be a stock OTBN")
    add("--masked", action="store_true", help="have the instructions for masking too")
    add("--zero-masks", action="store_true", help="make URND give zeros, as a leakage control")
    add_max_cycles(running)
    add("--fail-on-fault", action="store_true", help="exit with 1 if the program sets ERR_BITS")
    add("--garbage", type=positive, metavar="SEED", help="start with random registers, not zeros")
    add("--urnd-seed", type=positive, metavar="SEED", help="give URND other values")
    add("--no-urnd-ctrl", action="store_true", help="clear CTRL.urnd_ctrl_enabled")
    add("--follow-rtl", action="store_true",
        help="where OpenTitan's simulator and RTL differ, do as the RTL does")  # fmt: skip
    add("--backend", choices=("sim", "rtl"), default="sim", help="the model that runs it")
    add("--waveform", **_FILE, help="write a VCD file of the RTL")

    add = parser.add_argument_group("debugging").add_argument
    add("--profile", **_FILE, help="write the cycles and stalls of each function")
    add("--annotate", metavar="FUNCTION", action="append", default=[],
        help="add the cycles of each of its instructions to the profile")  # fmt: skip
    add("--flame-graph", **_FILE, help="write folded stacks for speedscope or flamegraph.pl")
    add("--dump-units", **_FILE, help="write the state of the sponge and the other units")
    add("--trace", **_FILE, help="write each instruction with its source line and results")
    add("--trace-routine", action=Last, metavar="SYMBOL", help="trace only this and what it calls")
    add("--trace-lanes", type=int, choices=(16, 32), help="show all wide values as such lanes")

    add = parser.add_argument_group("following secrets").add_argument
    add("--taint", action="store_true",
        help="fail on a fault, or if RND or the key steers time or an address")  # fmt: skip
    add("--secret", metavar="REGISTER|SYMBOL:BYTES|FILE:LINE", action="append", default=[],
        help="a further secret; implies --taint")  # fmt: skip
    add("--secret-output", metavar="SYMBOL:BYTES", action="append", default=[],
        help="fail if a secret is left in DMEM anywhere else; implies --taint")  # fmt: skip

    args = parser.parse_args(argv)
    args.coverage = os.environ.get("COVERAGE_OUTPUT_FILE")
    if args.annotate and not args.profile:
        args.profile = "-"
    if (args.trace_routine or args.trace_lanes) and not args.trace:
        args.trace = "-"
    args.taint |= bool(args.secret or args.secret_output)
    args.fail_on_fault |= args.taint  # what follows a fault, and its own operands, go unchecked
    if args.waveform == "-":
        parser.error("--waveform needs a file")
    if args.masked and args.no_extension:
        parser.error("--masked includes the extension")
    if args.waveform and args.backend != "rtl":
        parser.error("--waveform needs --backend rtl")
    for name in _SIMULATOR_ONLY:
        if args.backend == "rtl" and getattr(args, name):
            parser.error(f"--{name.replace('_', '-')} needs --backend sim")
    return args


def _open_outputs(args: argparse.Namespace, files: ExitStack) -> dict[str, TextIO]:
    """Open them before the run, so that a bad path does not waste it."""
    paths = {name: path for name in _OUTPUTS if (path := getattr(args, name))}
    # Reports that are given the very same name follow one another in that file.
    files_named = [*dict.fromkeys(paths[name] for name in paths if name != "dump_dmem")]
    files_named += filter(None, (args.dump_dmem, args.waveform))
    printed = ["/dev/stdout"] if args.verbose or "-" in paths.values() else []
    check_outputs(
        [*printed, *(path for path in files_named if path != "-")],
        filter(None, (args.elf, args.testcase)),
    )
    opened = {
        path: files.enter_context(open(path, "a", errors="backslashreplace"))  # noqa: SIM115
        for path in files_named
        if path != "-"
    }
    for path in filter(os.path.isfile, opened):  # only now, so that a bad path loses nothing
        opened[path].truncate(0)
    return {name: opened.get(path, sys.stdout) for name, path in paths.items()}


def _buffer(program: Program, text: str, least: int = 1) -> tuple[str, int]:
    place, size = places.parse_size(text, least)
    check_range(program.address(place), size)
    return place, size


def _follow_secrets(program: Program, secrets: Sequence[str]) -> Taint:
    taint = Taint(program)
    for secret in secrets:
        name = places.split_offset(secret.partition(":")[0])[0]
        is_line = places.split_line(secret) and "." in name and name not in program.symbols
        is_code = any(symbol.in_imem for other, symbol in program.all_symbols if other == name)
        if secret in REGISTERS:
            taint.set_register(secret)
        elif is_line or (is_code and ":" not in secret):
            taint.set_results(secret)
        elif ":" in secret:
            taint.set_dmem(*_buffer(program, secret))
        else:
            raise SimulatorError(f"expected a register, SYMBOL:BYTES or FILE:LINE, not {secret!r}")
    return taint


def _simulate(
    args: argparse.Namespace, machine: Machine, out: dict[str, TextIO], taint: Observer | None
) -> Result:
    program = machine.program
    statistics = Statistics(program) if "dump_stats" in out else None
    profile = statistics or Profile(program)
    observers = [taint] if taint else []
    if out.keys() & {"dump_stats", "profile", "flame_graph", "coverage"}:
        observers.append(profile)
    if args.verbose:
        observers.append(CycleTrace(sys.stdout))
    if "trace" in out:
        observers.append(SourceTrace(program, out["trace"], args.trace_routine, args.trace_lanes))
    observer = Observers(*observers) if len(observers) > 1 else next(iter(observers), None)

    printing = args.verbose or args.trace == "-"
    try:
        with nullcontext() if printing else progress(machine, args.max_cycles):
            result = run_to_end(machine, args.max_cycles, observer)
    except KeyboardInterrupt:
        # The registers and DMEM may be half way through a block, so they are not dumped.
        _write_profile(args, profile, out)
        print(f"{args.elf}: interrupted {machine.explain()}", file=sys.stderr)
        raise

    _write_dumps(result, out)
    if "dump_units" in out:
        out["dump_units"].writelines(unit_dump(machine))
    if statistics:
        out["dump_stats"].write(statistics.report(machine))
    _write_profile(args, profile, out)
    return result


def _write_profile(args: argparse.Namespace, profile: Profile, out: dict[str, TextIO]) -> None:
    if "profile" in out:
        tables = [profile.table(), *map(profile.listing, args.annotate)]
        print(*tables, sep="\n\n", file=out["profile"])
    if "flame_graph" in out:
        out["flame_graph"].writelines(profile.folded_stacks())
    if "coverage" in out:
        out["coverage"].writelines(lcov(profile))


def _run_rtl(
    args: argparse.Namespace, machine: Machine, case: Case, out: dict[str, TextIO]
) -> Result:
    from otbnsim import rtl  # slow to import

    result = rtl.run(
        machine.program.imem,
        machine.dmem,
        extension=not args.no_extension,
        masked=args.masked,
        max_cycles=args.max_cycles,
        urnd_ctrl=machine.urnd_ctrl_enabled,
        urnd_seed=machine.urnd_seed or DEFAULT_SEED,
        waveform=args.waveform and Path(args.waveform),
        entry=case.entrypoint,
        registers=case.given.registers,
        build=True,
    )
    _write_dumps(result, out)
    if "dump_stats" in out:
        out["dump_stats"].write(execution_time(result.registers["INSN_CNT"], result.cycles))
    return result


def _write_dumps(result: Result, out: dict[str, TextIO]) -> None:
    if "dump_regs" in out:
        out["dump_regs"].write(result.register_dump())
    if "dump_dmem" in out:
        out["dump_dmem"].flush()
        out["dump_dmem"].buffer.write(result.dmem.dump())


def _judge(
    args: argparse.Namespace, program: Program, case: Case, result: Result, why: Callable[[], str]
) -> int:
    """Say on stderr what went wrong, if anything, and choose the exit status."""
    if not result.finished:
        raise SimulatorError(f"{args.elf}: still running after {args.max_cycles} cycles, {why()}")
    errors, stop_pc = result.registers["ERR_BITS"], result.registers["STOP_PC"]
    if case.entrypoint and errors == ErrBits.CALL_STACK and program.is_return(stop_pc):
        errors = 0  # the only way for a routine that was not called to end
    if errors:
        print(f"{args.elf}: {why()}", file=sys.stderr)
    expected_end = program.symbols.get("_expected_end_addr", stop_pc)
    if stop_pc != expected_end:
        raise SimulatorError(
            f"{args.elf}: stopped at {stop_pc:#x}, but _expected_end_addr is {expected_end:#x}"
        )
    return 1 if errors and args.fail_on_fault else 0


def _run(args: argparse.Namespace) -> int:
    program = Program.load(args.elf)
    case = read_case(args.testcase, program) if args.testcase else Case()
    for symbol in filter(None, (args.trace_routine, *args.annotate)):
        program.code_address(symbol)
    machine = Machine(
        program, extension=not args.no_extension, masked=args.masked, follow_rtl=args.follow_rtl
    )
    machine.zero_masks = args.zero_masks
    machine.urnd_ctrl_enabled = not args.no_urnd_ctrl
    machine.urnd_seed = args.urnd_seed and seed_from(args.urnd_seed)
    machine.start(args.garbage)
    case.prepare(machine)
    on_rtl = args.backend == "rtl"
    if on_rtl and program.loop_warps():
        raise SimulatorError("the RTL takes no loop warps")
    outputs = dict(_buffer(program, text, 0) for text in args.secret_output)
    taint = _follow_secrets(program, args.secret) if args.taint else None
    with ExitStack() as files:
        out = _open_outputs(args, files)
        result = (
            _run_rtl(args, machine, case, out) if on_rtl else _simulate(args, machine, out, taint)
        )
    findings = (
        [f"{args.elf}: {line}\n" for line in taint.findings(outputs or None)] if taint else []
    )
    sys.stderr.writelines(findings)

    def explain() -> str:
        if not on_rtl:
            return machine.explain()
        names = error_names(ErrBits(result.registers["ERR_BITS"]))
        return f"{names} at {program.describe(result.registers['STOP_PC'])}".lstrip()

    return _judge(args, program, case, result, explain) or int(bool(findings))


def main(argv: Sequence[str] | None = None) -> int:
    return run_command(lambda: _run(_parse(argv)))
