# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Assembles the tests' programs and loads them over the bus."""

import functools
import tempfile
from pathlib import Path

from host import Host

from otbn_tools.build import build_elf
from otbn_tools.elf import Program, read_program
from otbn_tools.registers import Cmd, Ctrl, Reg, Status

SPIN = "1: jal x0, 1b"
PAUSE = "wfi\necall"
WIPE_COMMANDS = {
    Status.BUSY_SEC_WIPE_DMEM: Cmd.SEC_WIPE_DMEM,
    Status.BUSY_SEC_WIPE_IMEM: Cmd.SEC_WIPE_IMEM,
}


@functools.cache
def assemble(text: str) -> Program:
    with tempfile.TemporaryDirectory() as scratch:
        source, elf = Path(scratch, "program.s"), Path(scratch, "program.elf")
        source.write_text(f".section .text.start\n{text}\n")
        build_elf([source], elf)
        return read_program(elf)


def load(host: Host, text: str) -> None:
    host.write_bytes(Reg.IMEM, assemble(text).imem)


def run(host: Host, text: str) -> Status:
    """Runs a program until it ends or pauses."""
    load(host, text)
    return host.run()


def spin(host: Host, text: str = SPIN, cycles: int = 50) -> None:
    """Starts a program that never ends, and lets it run for about `cycles`."""
    load(host, text)
    host.start()
    for _ in range(1000):
        if host.read(Reg.INSN_CNT):
            return host.tick(cycles)
    raise TimeoutError("the program did not start")


def enter(host: Host, state: Status) -> None:
    """Brings an idle block into a state and holds it there, until `release`."""
    host.write(Reg.CTRL, Ctrl.WFI_ENABLED)
    if state == Status.BUSY_EXECUTE:
        host["rnd.stalled"] = 1
        spin(host, "nop\nbn.wsrr w0, rnd\necall")
    elif state == Status.BUSY_SEC_WIPE_INT:
        spin(host, "loopi 500, 1\nnop\necall", 0)
        host["urnd.stalled"] = 1
    elif state == Status.PAUSED:
        run(host, PAUSE)
    elif state == Status.LOCKED:
        host.escalate()
    elif state != Status.IDLE:
        host["otp.stalled"] = 1
        host.start(WIPE_COMMANDS[state])
    host.wait_for(state)
    host.write(Reg.INTR_STATE, 1)


def release(host: Host) -> None:
    for agent in ("rnd", "urnd", "otp"):
        host[f"{agent}.stalled"] = 0
