# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Runs a program on a Verilator model of the core, in the simulator's fixed environment.

The models are shared libraries that Bazel builds in dv/verilator. They are looked for where it
puts them among a program's runfiles, or in the folder that OTBN_BENCH_MODELS names.
"""

import ctypes
import os
import struct
from collections import defaultdict
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from otbn_tools import checkout
from otbnsim.dmem import Dmem
from otbnsim.errors import SimulatorError
from otbnsim.generator import DEFAULT_SEED, SEED_WORDS
from otbnsim.machine import OVERHEAD_CYCLES
from otbnsim.program import Program, check_imem
from otbnsim.result import DUMPED_REGISTERS, STATUS_REGISTERS, Result

_EVENT = struct.Struct("<III32s")
_PACKAGE = "//hw/ip/otbn/dv/verilator"
_NO_LIMIT = 2**64 - 1


class Retired(NamedTuple):
    """One instruction. `cycle` is that in which it ends, counted from 1.

    `writes` has the keys x1.., w0.., `dmem[0x..]` for each stored word, and `flags` if they change.
    """

    cycle: int
    pc: int
    word: int
    writes: dict[str, int]


@dataclass(frozen=True)
class RtlResult(Result):
    trace: list[Retired]


class _Outcome(IntEnum):
    DONE = 0
    CYCLE_LIMIT = 1
    HUNG = 2


class _Event(IntEnum):
    RETIRE = 0
    GPR = 1
    WDR = 2
    FLAGS = 3
    STORE = 4


_PLACES = {
    _Event.GPR: "x{}",
    _Event.WDR: "w{}",
    _Event.FLAGS: "flags",
    _Event.STORE: "dmem[{:#x}]",
}


class _Job(ctypes.Structure):
    _fields_ = (
        ("imem", ctypes.c_char_p),
        ("imem_words", ctypes.c_uint64),
        ("dmem_dump", ctypes.c_void_p),
        ("max_cycles", ctypes.c_uint64),
        ("output", ctypes.c_char_p),
        ("tracing", ctypes.c_uint64),
        ("urnd_ctrl", ctypes.c_uint64),
        ("urnd_seed", ctypes.c_uint32 * SEED_WORDS),
        ("entry", ctypes.c_uint64),
        ("cycles", ctypes.c_uint64),
        ("events", ctypes.c_void_p),
        ("event_count", ctypes.c_uint64),
        ("err_bits", ctypes.c_uint32),
        ("insn_cnt", ctypes.c_uint32),
        ("stop_pc", ctypes.c_uint32),
        ("gprs", ctypes.c_uint32 * 32),
        ("wdrs", ctypes.c_uint8 * 32 * 32),
    )


@cache
def _model(name: str, build: bool) -> ctypes.CDLL:
    beside = Path(__file__).absolute().parents[2] / "verilator"
    path = Path(os.environ.get("OTBN_BENCH_MODELS", beside)) / f"{name}.so"
    if not path.exists():
        root = next(checkout.checkouts(), None) if build else None
        if root is None or "OTBN_BENCH_MODELS" in os.environ:
            raise SimulatorError(
                f"the RTL backend needs {_PACKAGE}:{name}, which is built in a checkout of otbn-pqc"
            )
        path = checkout.build(root, [f"{_PACKAGE}:{name}"])[0].with_suffix(".so")
    return ctypes.CDLL(str(path.absolute()))


def _set_registers(job: _Job, registers: Mapping[str, int]) -> None:
    for name, value in registers.items():
        if name == "x1" or name not in DUMPED_REGISTERS[len(STATUS_REGISTERS) :]:
            raise SimulatorError(f"the RTL takes inputs in x2 to x31 and w0 to w31, not in {name}")
        if name[0] == "x":
            job.gprs[int(name[1:])] = value
        else:
            job.wdrs[int(name[1:])][:] = value.to_bytes(32, "little")


def _run_job(model: ctypes.CDLL, job: _Job) -> int:
    """In a thread, because Python acts on no signal during a foreign call of its main thread."""
    with ThreadPoolExecutor(1) as thread:
        try:
            return int(thread.submit(model.otbn_bench_run, ctypes.byref(job)).result())
        finally:
            job.max_cycles = 0  # the model looks at it in each cycle


def _trace(events: bytes) -> Iterator[Retired]:
    writes: dict[int, dict[str, int]] = defaultdict(dict)
    for kind, insn, index, raw in _EVENT.iter_unpack(events):
        value = int.from_bytes(raw, "little")
        if kind == _Event.RETIRE:
            # A late write is added to this same dict afterwards.
            yield Retired(value >> 32, index, value & 0xFFFFFFFF, writes[insn])
        else:
            writes[insn][_PLACES[kind].format(index)] = value


def run(
    imem: bytes,
    dmem: Dmem,
    *,
    extension: bool = True,
    masked: bool = False,
    max_cycles: int | None = None,
    urnd_ctrl: bool = True,
    urnd_seed: int = DEFAULT_SEED,
    trace: bool = False,
    waveform: Path | None = None,
    coverage: Path | None = None,
    entry: int = 0,
    registers: Mapping[str, int] | None = None,
    build: bool = False,
    fpga: bool = False,
) -> RtlResult:
    """Run to the end, resuming from each `wfi`. `dmem` is left as it is.

    Cycles are counted as the simulator counts them. `urnd_ctrl` is CTRL.urnd_ctrl_enabled, and
    `urnd_seed` holds EDN's six words, the first lowest. `waveform` names a VCD file to write, or
    `coverage` a file for Verilator's line coverage. The run starts at `entry`, with these
    `registers`. With `build`, a model that is missing is built in a checkout. `fpga` chooses the
    core as `RegFileFPGA` makes it.
    """
    check_imem(imem)
    suffix = "_waves" if waveform else "_coverage" if coverage else "_fpga" if fpga else ""
    model = _model(("masked" if masked else "extended" if extension else "stock") + suffix, build)
    if output := waveform or coverage:
        output.touch()
    dump = ctypes.create_string_buffer(before := dmem.dump(), len(before))
    job = _Job(
        imem=imem,
        imem_words=len(imem) // 4,
        dmem_dump=ctypes.addressof(dump),
        max_cycles=_NO_LIMIT if max_cycles is None else max(max_cycles - OVERHEAD_CYCLES, 0),
        output=os.fsencode(output or ""),
        tracing=trace,
        urnd_ctrl=urnd_ctrl,
        urnd_seed=tuple(urnd_seed >> 32 * word & 0xFFFFFFFF for word in range(SEED_WORDS)),
        entry=entry,
    )
    _set_registers(job, registers or {})
    outcome = _run_job(model, job)
    if outcome == _Outcome.HUNG:
        raise SimulatorError(f"the RTL hangs at {job.stop_pc:#x}")

    final = {"ERR_BITS": job.err_bits, "INSN_CNT": job.insn_cnt, "STOP_PC": job.stop_pc}
    final |= {f"x{i}": value for i, value in enumerate(job.gprs)}
    final |= {f"w{i}": int.from_bytes(value, "little") for i, value in enumerate(job.wdrs)}
    events = ctypes.string_at(job.events, job.event_count * _EVENT.size) if job.event_count else b""
    return RtlResult(
        final,
        Dmem.from_dump(dump.raw),
        job.cycles + OVERHEAD_CYCLES,
        finished=outcome == _Outcome.DONE,
        trace=list(_trace(events)),
    )


def run_on_rtl(
    program: Program,
    dmem: Dmem | None = None,
    extension: bool = True,
    max_cycles: int | None = None,
    **options: Any,
) -> Result:
    """`run`, on the given DMEM or else on the program's image."""
    if dmem is None:
        dmem = Dmem()
        dmem.write(0, program.dmem)
    return run(program.imem, dmem, extension=extension, max_cycles=max_cycles, **options)
