# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Check the assembler and the simulator, or the RTL, against recorded runs of OpenTitan's tools.

Each line of a FILE, which may be compressed as .xz, is a JSON object with a case's `name` and
`source`, the `imem` and `dmem` that it assembles to, and the `err_bits`, `insn_cnt`, `stop_pc`,
`cycles`, `regs` and `dmem_after` of its run. Every case runs with the extension and without it.

A case named `urnd_off_*` runs with URND control disabled. One named `*_sim` rests on something that
OpenTitan's RTL does otherwise, and is run only by the backend `sim`.
"""

import argparse
import contextlib
import io
import json
import lzma
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from otbn_tools.build import build_elf
from otbn_tools.command import run_command
from otbn_tools.errors import ToolError
from otbnsim import Machine, Program
from otbnsim.result import Result, run_to_end
from otbnsim.rtl import run_on_rtl

_MAX_CYCLES = 1_000_000
_FIELDS: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(("name", "source", "imem", "dmem", "dmem_after"), str),
    **dict.fromkeys(("err_bits", "insn_cnt", "stop_pc"), int),
    "cycles": (int, type(None)),
    "regs": dict,
}


def _assembler_differences(case: dict[str, Any], folder: Path) -> Iterator[str]:
    source, elf = folder / "case.s", folder / "case.elf"
    source.write_bytes(case["source"].encode())
    try:
        with contextlib.redirect_stderr(io.StringIO()):  # some cases deserve their warnings
            build_elf([source], elf)
    except ToolError as error:
        yield f"assembler: {error}"
        return
    program = Program.load(elf)
    for name, image in (("imem", program.imem), ("dmem", program.dmem)):
        if image.hex() != case[name]:
            yield f"assembler: {name} differs"


def _run_differences(case: dict[str, Any], result: Result) -> Iterator[str]:
    expected = {name: int(value, 16) for name, value in case["regs"].items()}
    expected |= {name.upper(): case[name] for name in ("err_bits", "insn_cnt", "stop_pc")}
    for name, value in expected.items():
        if result.registers[name] != value:
            yield f"{name} is {result.registers[name]:#x}, not {value:#x}"
    if case["cycles"] not in (None, result.cycles):
        yield f"{result.cycles} cycles, not {case['cycles']}"
    if result.dmem.read(0, len(case["dmem_after"]) // 2).hex() != case["dmem_after"]:
        yield "DMEM differs"


def _differences(case: dict[str, Any], folder: Path, backend: str) -> Iterator[str]:
    if backend == "sim":
        yield from _assembler_differences(case, folder)
    program = Program(bytes.fromhex(case["imem"]), bytes.fromhex(case["dmem"]))
    urnd_ctrl = not case["name"].startswith("urnd_off_")
    for extension in (True, False):
        if backend == "rtl":
            result = run_on_rtl(program, None, extension, _MAX_CYCLES, urnd_ctrl=urnd_ctrl)
        else:
            machine = Machine(program, extension, follow_rtl=backend == "follow-rtl")
            machine.urnd_ctrl_enabled = urnd_ctrl
            result = run_to_end(machine, _MAX_CYCLES)
        for difference in _run_differences(case, result):
            yield f"extension {'on' if extension else 'off'}: {difference}"


def _parse(place: str, line: bytes) -> dict[str, Any]:
    try:
        case = json.loads(line)
    except ValueError as error:
        raise ToolError(f"{place}: not a line of JSON: {error}") from None
    if not isinstance(case, dict):
        raise ToolError(f"{place}: expected an object")
    for key, kind in _FIELDS.items():
        if key not in case or not isinstance(case[key], kind):
            raise ToolError(f"{place}: {key} is missing or of the wrong type")
    return case


def _read_cases(path: Path, backend: str) -> list[dict[str, Any]]:
    data = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
    lines = enumerate(data.splitlines(), 1)
    cases = [_parse(f"{path}:{number}", line) for number, line in lines if line.strip()]
    return [case for case in cases if backend == "sim" or not case["name"].endswith("_sim")]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--backend", choices=("sim", "follow-rtl", "rtl"), default="sim")
    args = parser.parse_args()
    cases = [case for path in args.files for case in _read_cases(path, args.backend)]
    passed = 0
    with tempfile.TemporaryDirectory() as folder:
        for case in cases:
            differences = list(_differences(case, Path(folder), args.backend))
            sys.stdout.writelines(f"{case['name']}: {text}\n" for text in differences)
            passed += not differences
    print(f"{passed} of {len(cases)} cases passed")
    return 0 if cases and passed == len(cases) else 1


if __name__ == "__main__":
    sys.exit(run_command(main))
