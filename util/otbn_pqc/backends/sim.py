# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The `sim` backend: Python takes the host's part, and the simulator takes OTBN's."""

import secrets
from collections.abc import Iterator

from otbn_pqc.abi import CHUNK_SIZE, CONSTANTS, Application, Operation, Status
from otbn_pqc.backends.assembly import application_elf
from otbn_pqc.backends.interface import Cost, Request, Response
from otbn_pqc.errors import BackendError
from otbn_tools.errors import ToolError
from otbnsim import Machine, Profile, Program, Stop

_ROW_SIZE = 32
# Several times what 1,000 signing passes take.
_MAX_CYCLES_BETWEEN_PAUSES = 200_000_000


def _write_rows(machine: Machine, buffer: str, data: bytes) -> None:
    machine.write(buffer, data + bytes(-len(data) % _ROW_SIZE))


def _read(machine: Machine, buffer: str, size: int) -> bytes:
    return machine.read(buffer, size + -size % 4)[:size]


def _entropy() -> Iterator[int]:
    while True:
        yield secrets.randbits(256)


class SimBackend:
    """Keeps each application resident in a machine of its own.

    While `profile` is set, it observes every run.
    """

    def __init__(self) -> None:
        self._machines: dict[Application, Machine] = {}
        self._runs = 0
        self.profile: Profile | None = None

    def machine(self, application: Application) -> Machine:
        """Return the machine that runs an application, with DMEM as its last run left it."""
        if application not in self._machines:
            self._machines[application] = Machine(Program.load(application_elf(application)))
        return self._machines[application]

    def run(self, request: Request) -> Response:
        try:
            return self._run(self.machine(request.application), request)
        except ToolError as error:
            raise BackendError(str(error)) from None

    def close(self) -> None:
        self._machines.clear()

    def _run(self, machine: Machine, request: Request) -> Response:
        self._start(machine, request)
        stop = self._resume(machine) if request.message is None else self._stream(machine, request)
        squeezed = bytearray()
        while stop is Stop.PAUSED:
            if request.digest_size - len(squeezed) <= CHUNK_SIZE:
                raise BackendError("OTBN paused with nothing to read or write")
            squeezed += _read(machine, "digest", CHUNK_SIZE)
            stop = self._resume(machine)

        status = Status(machine.read_word("status"))
        outputs = {
            buffer: bytes(squeezed) + _read(machine, buffer, size - len(squeezed))
            for buffer, size in request.output_sizes.items()
            if status is Status.OK
        }
        return Response(status, outputs, Cost(machine.cycles))

    def _start(self, machine: Machine, request: Request) -> None:
        # The hardware's wipe leaves random values in the registers.
        self._runs += 1
        machine.start(garbage_seed=self._runs)
        machine.keys = request.shares
        machine.rnd = _entropy()
        machine.write_word("mode", request.mode)
        machine.write_word("status", 0)
        for buffer, data in request.inputs.items():
            _write_rows(machine, buffer, data)
        if "ctx" in request.inputs:
            machine.write_word("ctx_len", len(request.inputs["ctx"]))
        if request.operation in (Operation.SHAKE128, Operation.SHAKE256):
            machine.write_word("digest_len", request.digest_size)

    def _stream(self, machine: Machine, request: Request) -> Stop:
        for chunk, more in request.chunks():
            _write_rows(machine, "msg", chunk)
            machine.write_word("msg_len", len(chunk))
            machine.write_word("msg_next", CONSTANTS["NEXT_MORE" if more else "NEXT_LAST"])
            stop = self._resume(machine)
            if stop is Stop.DONE:
                break
        return stop

    def _resume(self, machine: Machine) -> Stop:
        limit = machine.cycles + _MAX_CYCLES_BETWEEN_PAUSES
        stop = machine.run(max_cycles=limit, observer=self.profile)
        if stop in (Stop.DONE, Stop.PAUSED):
            return stop
        cause = machine.explain() if stop is Stop.FAULT else "it does not finish"
        machine.reload()
        raise BackendError(f"OTBN failed: {cause}")
