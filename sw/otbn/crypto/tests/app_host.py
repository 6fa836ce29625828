# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The host's side of an application on the simulator."""

import hashlib
import os
from pathlib import Path

from otbn_tools.registers import DMEM_WINDOW_BYTES
from otbnsim import Machine, Program, Stop, Taint
from otbnsim.dmem import DMEM_BYTES

# The key manager's shares. The known answers of interface_test.py are for these.
SHARES = (
    0xEB1167B367A9C3787C65C1E582E2E662F728B4FA42485E3A << 192
    | 0x0A5D2F346BAA9455E3E70682C2094CAC629F6FBED82C07CD,
    0x78E510617311D8A3C2CE6F447ED4D57B1E2FEB89414C343C << 192
    | 0x1027C4D1C386BBC4CD613E30D8F16ADF91B7584A2265B1F5,
)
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
        self._runs = 0

    def mode(self, k, *names):
        return k << self.symbols["SET_SHIFT"] | sum(self.symbols[name] for name in names)

    def register(self, name):
        """A register's own name, given that or one of the application's, such as x_k."""
        return f"x{self.symbols[name] % 32}" if name.startswith("x_") else name

    def call(self, routine, **registers):
        """Run one routine, and return its cycles."""
        return self.machine.call(routine, **{self.register(r): v for r, v in registers.items()})

    def read(self, where, size):
        return self.machine.read(where, size + -size % 4)[:size]

    def holds(self, **outputs):
        return all(self.read(name, len(value)) == value for name, value in outputs.items())

    def fill_with_garbage(self):
        """Overwrite all of DMEM but `.data`, as earlier runs of any kind might have."""
        start = self.symbols["mode"]
        self.machine.write(start, hashlib.shake_128(b"garbage").digest(DMEM_BYTES - start))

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
