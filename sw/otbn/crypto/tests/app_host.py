# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The host's side of an application on the simulator, and observers that watch for secrets."""

import hashlib
import os
import random
from pathlib import Path

from otbn_tools.registers import DMEM_WINDOW_BYTES
from otbnsim import Machine, Program, Stop, Taint

SHARES = (random.Random(0).getrandbits(384), random.Random(1).getrandbits(384))
VISIBLE_ROWS = DMEM_WINDOW_BYTES // 32


def elf_paths(variable):
    """The ELF files among those that a Bazel test's `paths` puts in an environment variable."""
    return [Path(path) for path in os.environ[variable].split(":") if path.endswith(".elf")]


def sideload_seed(parameter_set, size):
    """The seed that the applications must derive from SHARES."""
    label = f"otbn-pqc/v1/{parameter_set}".encode().ljust(32, b"\0")
    return hashlib.shake_256(label + (SHARES[0] ^ SHARES[1]).to_bytes(48, "little")).digest(size)


def flip(data, bit):
    changed = bytearray(data)
    changed[bit // 8] ^= 1 << bit % 8
    return bytes(changed)


def rows(data):
    return [int.from_bytes(data[i : i + 32], "little") for i in range(0, len(data), 32)]


class Host:
    """Modes and statuses go by their names in abi.inc. An input is a word or a byte string."""

    def __init__(self, elf):
        self.machine = Machine(Program.load(elf))
        self.machine.keys = SHARES
        self.symbols = self.machine.program.symbols
        self.read = self.machine.read
        self._runs = 0

    def mode(self, k, *names):
        return k << self.symbols["SET_SHIFT"] | sum(self.symbols[name] for name in names)

    def write(self, **inputs):
        for name, value in inputs.items():
            if isinstance(value, int):
                self.machine.write_word(name, value)
            else:
                self.machine.write(name, value + bytes(-len(value) % 32))

    def start(self, mode, **inputs):
        """Write the inputs, and fill the registers with garbage as the hardware's wipe does."""
        self.write(mode=mode, status=0, **inputs)
        self._runs += 1
        self.machine.start(garbage_seed=self._runs)

    def resume(self, observer=None):
        """Run on. Returns "PAUSED", or the name of the status without its prefix."""
        stop = self.machine.run(100_000_000, observer)
        if stop is Stop.PAUSED:
            return "PAUSED"
        assert stop is Stop.DONE, self.machine.explain()
        status = self.machine.read_word("status")
        (name,) = (n for n, v in self.symbols.items() if n.startswith("STATUS_") and v == status)
        return name.removeprefix("STATUS_")

    def send(self, chunk, follows="NEXT_LAST", observer=None):
        """Give one chunk of the message, and run on."""
        self.write(msg=chunk, msg_len=len(chunk), msg_next=self.symbols[follows])
        return self.resume(observer)

    def stream(self, chunks, observer=None):
        """Give a whole message, and run on."""
        for chunk in chunks[:-1]:
            assert self.send(chunk, "NEXT_MORE", observer) == "PAUSED"
        return self.send(chunks[-1], "NEXT_LAST", observer)

    def run(self, k, *names, **inputs):
        self.start(self.mode(k, *names), **inputs)
        return self.resume()

    def start_tainted(self, k, names, inputs, secrets):
        """Start a run, and give an observer to which `secrets`, (symbol, offset, size), are so."""
        self.start(self.mode(k, *names), **inputs)
        taint = Taint(self.machine.program)
        for symbol, offset, size in secrets:
            taint.set_dmem(self.symbols[symbol] + offset, size)
        return taint


class VisibleWrites:
    """Collects (row number, value) for all that OTBN writes to the host's half of DMEM."""

    single_step = True

    def __init__(self, machine):
        self._last = machine.dmem.rows[:VISIBLE_ROWS]
        self.seen = set()

    def retired(self, machine, block):
        now = machine.dmem.rows[:VISIBLE_ROWS]
        if now != self._last:
            self.seen |= {(row, new) for row, new in enumerate(now) if new != self._last[row]}
            self._last = now


class Steps:
    """Collects each instruction's address and cycle, and the GPRs, which hold all addresses."""

    single_step = True

    def __init__(self):
        self.seen = []

    def retired(self, machine, block):
        self.seen.append((machine.pc, machine.cycles, *machine.state.x[2:]))
