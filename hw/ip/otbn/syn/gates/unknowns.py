# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Runs jobs on the block's netlist in Icarus Verilog, and finds where an unknown value (X) gets.

Flops and memories start unknown. From the reset on, no X may reach an output, a memory's request
or a flop that has a reset. After the wipe that follows, none may be in any other flop either, but
for five registers. An unknown enable makes its flop unknown, so that covers the decisions.
"""

import itertools
import subprocess
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tlul import ACCESS_ACK_DATA, Response

from gates import bus, verilog
from gates.circuit import Circuit, register_of
from gates.liberty import Cells
from otbn_tools.registers import Cmd

_BENCH = Path(__file__).with_name("four_state_tb.v")
_WAIT = 1 << 109 | bus.D_READY
_WIPE_CYCLES = 2000  # ample for all the wipes and seeds

# The wipe leaves these, or some bits of them, as they are. Each is read only once it is written.
_UNWIPED = (
    "u_fetch/insn_q",
    "u_fetch/insn_pc_q",
    "u_loops.body_q",
    "u_loops.u_outer.entries_q",
    "u_tlul/u_queue.gen_normal_fifo.storage",
)


class Run(NamedTuple):
    cycles: int
    findings: dict[str, int]  # each register or port that was unknown, with its first such cycle
    responses: list[list[int]]  # to each job's reads


class _Watched(NamedTuple):
    name: str
    net: int
    from_reset: bool


def _watched(circuit: Circuit) -> Iterator[_Watched]:
    for name, nets in circuit.outputs.items():
        yield from (_Watched(name, net, True) for net in nets)
    for box in circuit.boxes:
        for pin in ("req_i", "write_i", "addr_i"):
            yield from (_Watched(f"{box.place}/{pin}", net, True) for net in box.inputs[pin])
    for flop in circuit.flops:
        name = register_of(flop.name)
        if flop.has_reset or not name.endswith(_UNWIPED):
            yield _Watched(name, flop.q, flop.has_reset)


def _script(jobs: Sequence[bus.Job]) -> list[int]:
    script = [_WAIT]
    for job in jobs:
        script += [bus.command(Cmd.SEC_WIPE_IMEM), _WAIT, bus.command(Cmd.SEC_WIPE_DMEM), _WAIT]
        script += [*job.loading(), bus.command(Cmd.EXECUTE), _WAIT, *job.reading(), bus.D_READY]
    return script


def _by_job(responses: list[int], jobs: Sequence[bus.Job]) -> Iterator[list[int]]:
    answers = (pins for pins in responses if Response.unpack(pins).opcode == ACCESS_ACK_DATA)
    return (list(itertools.islice(answers, len(job.reading()))) for job in jobs)


def _judge(log: str, watched: list[_Watched], jobs: Sequence[bus.Job]) -> Run:
    findings: dict[str, int] = {}
    unknown: Mapping[int, list[_Watched]] = defaultdict(list)
    responses, wiped, cycle = [], False, 0
    for line in log.splitlines():
        match line.split():
            case ["unknown", time, start, bits]:
                cycle, chunk = int(time), zip(watched[int(start) :], bits[::-1], strict=False)
                changed = [each for each, bit in chunk if bit == "x"]
                unknown = {**unknown, int(start): changed}
            case ["idle", time]:
                cycle, wiped = int(time), True
                changed = [each for chunk in unknown.values() for each in chunk]
            case ["response" | "end", time, *pins]:
                cycle, changed = int(time), []
                responses += [int(each.replace("x", "0"), 2) for each in pins]
            case _:
                continue
        for each in changed:
            if wiped or each.from_reset:
                findings.setdefault(each.name, cycle)
    return Run(cycle, findings, list(_by_job(responses, jobs)))


def simulate(
    circuit: Circuit, cells: Cells, jobs: Sequence[bus.Job], cycles: int, icarus: Path, folder: Path
) -> Run:
    """The jobs take about `cycles` in all. Without any, this ends after the first wipe."""
    folder.mkdir(exist_ok=True)
    watched, script = list(_watched(circuit)), _script(jobs)
    lines = verilog.netlist(circuit, cells, [each.net for each in watched])
    (folder / "netlist.v").write_text("\n".join(lines))
    (folder / "script.hex").write_text("".join(f"{pins:x}\n" for pins in script))
    sizes = {"Lines": len(script), "Cycles": len(script) + 2 * cycles + _WIPE_CYCLES}
    flags = [f"-Pfour_state_tb.{name}={value}" for name, value in sizes.items()]
    command = [icarus / "iverilog", "-g2012", *flags, "-o", "bench.vvp", _BENCH, "netlist.v"]
    subprocess.run([*map(str, command)], cwd=folder, check=True)
    with (folder / "log").open("w") as log:
        subprocess.run([icarus / "vvp", "-n", "bench.vvp"], cwd=folder, stdout=log, check=True)
    return _judge((folder / "log").read_text(), watched, jobs)
