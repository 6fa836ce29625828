# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""A block that runs one operation again and again, each time with another fault."""

import enum
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import partial

from host import Host
from locations import Location, locate
from model import Variable
from workloads import Workload

from otbn_pqc import abi
from otbn_tools.registers import Cmd, Reg, Status

_ROW_BYTES = 32
_TRANSFER_BYTES = 256
_STEP_CYCLES = 100
# A fault can change which pass of signing succeeds, so the host waits for many more.
_PATIENCE = 20

# Something that the host does, and the bytes that it reads in doing so.
_Step = Callable[[], bytes | None]


class Outcome(enum.Enum):
    DETECTED = "Detected"  # an alert, a bus error or an error status
    HARMLESS = "Harmless"  # the right answer
    SILENT = "Silently wrong"
    HUNG = "Hung"
    ACCEPTED = "Bad signature accepted"

    def fails(self, location: Location) -> bool:
        unnoticed = self in (Outcome.SILENT, Outcome.HUNG)
        return self is Outcome.ACCEPTED or (unnoticed and not location.in_primitive)


class _Refused(Exception):
    """The block says that the run has failed."""


class Target:
    """The host's steps, from its first input to its last output, with a checkpoint before each.

    A run starts at the checkpoint before its fault. It ends early if the block is ever exactly as
    it was without the fault, since all that follows is then the same too.
    """

    def __init__(self, workload: Workload) -> None:
        self.workload = workload
        self.host = host = Host(seed=0)
        self.registers = locate(host)
        host.reset()
        host.run(Cmd.SEC_WIPE_IMEM)
        host.run(Cmd.SEC_WIPE_DMEM)
        host.write_bytes(Reg.IMEM, workload.program.imem)
        host.write_bytes(Reg.DMEM, workload.program.dmem)

        self._steps: list[_Step] = []
        self._checkpoints: list[int] = []
        self._starts: list[int] = []
        self._read: list[bytes] = []
        for step in self._plan():
            self._steps.append(step)
            self._checkpoints.append(host.save())
            self._starts.append(host["cycle"])
            self._read.append(step() or b"")
        self.cycles = range(self._starts[0], host["cycle"])
        if (outcome := self._judge(self._read)) is not Outcome.HARMLESS:
            raise RuntimeError(f"{workload.name} is {outcome.name} without any fault")
        if host.failed_assertions:
            raise RuntimeError(f"{workload.name} fails an assertion without any fault")

    def _address(self, symbol: str) -> int:
        return Reg.DMEM + self.workload.program.symbols[symbol].address

    def _sizes(self) -> dict[str, int]:
        status = {} if self.workload.status is None else {"status": 4}
        return {**status, **self.workload.outputs}

    def _plan(self) -> Iterator[_Step]:
        host = self.host
        for symbol, data in self.workload.inputs.items():
            data += bytes(0 if len(data) == 4 else -len(data) % _ROW_BYTES)
            for at in range(0, len(data), _TRANSFER_BYTES):
                piece = data[at : at + _TRANSFER_BYTES]
                yield partial(host.write_bytes, self._address(symbol) + at, piece)
        yield host.start
        start = host["cycle"]
        host_waits = partial(host.tick, _STEP_CYCLES, until_interrupt=True)
        yield partial(host.tick, 2)  # the last run's interrupt falls
        while not host["intr"]:
            yield host_waits
        self.running = range(start, host["cycle"])
        self._end_step = len(self._steps)
        yield self._await_the_end
        for symbol, size in self._sizes().items():
            for at in range(0, size, _TRANSFER_BYTES):
                length = min(size - at, _TRANSFER_BYTES)
                yield partial(host.read_bytes, self._address(symbol) + at, length)
        yield partial(host.tick, 8)  # an alert takes a few cycles

    def _await_the_end(self) -> None:
        host = self.host
        deadline = host["cycle"] + _PATIENCE * len(self.running)
        while (status := host.status) not in (Status.IDLE, Status.LOCKED):
            if host["cycle"] > deadline:
                raise TimeoutError
            host.tick(_STEP_CYCLES)
        if status == Status.LOCKED or host.err_bits:
            raise _Refused

    def _judge(self, read: list[bytes]) -> Outcome:
        rest, buffers = b"".join(read), {}
        for symbol, size in self._sizes().items():
            buffers[symbol], rest = rest[:size], rest[size:]
        if self.workload.status is not None:
            status = int.from_bytes(buffers.pop("status"), "little")
            if status != self.workload.status:
                return Outcome.ACCEPTED if status == abi.Status.OK else Outcome.DETECTED
        return Outcome.HARMLESS if self.workload.is_right(buffers) else Outcome.SILENT

    def go_to(self, cycle: int) -> None:
        """To a cycle of `running`, without a fault."""
        step = bisect_right(self._starts, cycle) - 1
        self.host.restore(self._checkpoints[step])
        self.host.tick(cycle - self._starts[step])

    def disturb(self, register: Variable, bit: int, cycle: int) -> Outcome:
        """Flips the bit at the end of that cycle."""
        step = bisect_right(self._starts, cycle) - 1
        self.host.restore(self._checkpoints[step])
        self.host.flip_later(register, bit, cycle + 1)
        return self._go_on(step)

    def finish(self) -> Outcome:
        """From a cycle of `running`, in which the block may already be at fault."""
        step = min(bisect_right(self._starts, self.host["cycle"]), self._end_step)
        self.host.tick(max(self._starts[step] - self.host["cycle"], 0), until_interrupt=True)
        return self._go_on(step)

    def _go_on(self, first: int) -> Outcome:
        host, read = self.host, list(self._read)
        try:
            for step in range(first, len(self._steps)):
                read[step] = self._steps[step]() or b""
                if host["fatal.handshakes"]:
                    return Outcome.DETECTED
                if step + 1 < len(self._steps) and not host.difference(self._checkpoints[step + 1]):
                    break
        except (ConnectionError, _Refused):
            return Outcome.DETECTED
        except TimeoutError:
            return Outcome.DETECTED if host["fatal.handshakes"] else Outcome.HUNG
        return Outcome.HARMLESS if read == self._read else self._judge(read)
