# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The `sim` backend: Python takes the host's part, and the simulator takes OTBN's."""

import io
import secrets
from collections.abc import Iterator

from otbn_pqc import layouts
from otbn_pqc.abi import CHUNK_SIZE, CONSTANTS, Application, KeySource, Operation, Pause, Status
from otbn_pqc.backends.assembly import application_elf
from otbn_pqc.backends.interface import Cost, Request, Response
from otbn_pqc.errors import BackendError
from otbn_pqc.parameters import SlhDsaSet
from otbn_tools.errors import ToolError
from otbnsim import Machine, Profile, Program, Stop
from otbnsim.trace import CycleTrace

_ROW_SIZE = 32
# Several times what 1,000 signing passes take.
_MAX_CYCLES_BETWEEN_PAUSES = 200_000_000
_CYCLES_A_REPORT = 200_000
# Roughly, for the estimate of progress.
_CYCLES_A_HASH = 20


def _write_rows(machine: Machine, buffer: str, data: bytes) -> None:
    machine.write(buffer, data + bytes(-len(data) % _ROW_SIZE))


def _read(machine: Machine, buffer: str, size: int) -> bytes:
    return machine.read(buffer, size + -size % 4)[:size]


def _buffers(request: Request, name: str, data: bytes) -> dict[str, bytes]:
    """Return what each of OTBN's buffers gets of an input."""
    if request.masked and request.parameters:
        return layouts.cut(request.parameters, name, data)
    return {name: data}


def _read_output(machine: Machine, request: Request, name: str, size: int) -> bytes:
    if not (request.masked and request.parameters):
        return _read(machine, name, size)
    # Of a refreshed key, only the shares come back.
    refreshed = name in request.inputs
    pieces = _buffers(request, name, request.inputs[name] if refreshed else bytes(size))
    for buffer, old in pieces.items():
        if layouts.is_share(buffer) or not refreshed:
            pieces[buffer] = _read(machine, buffer, len(old))
    return layouts.paste(request.parameters, name, pieces)


def _write_next(machine: Machine, more: bool) -> None:
    machine.write_word("msg_next", CONSTANTS["NEXT_MORE" if more else "NEXT_LAST"])


def _write_chunk(machine: Machine, chunk: bytes, more: bool) -> None:
    _write_rows(machine, "msg", chunk)
    machine.write_word("msg_len", len(chunk))
    _write_next(machine, more)


def _write_part(machine: Machine, signature: io.BytesIO, size: int) -> None:
    part = signature.read(size)
    _write_rows(machine, "sig", part)
    machine.write_word("sig_len", len(part))
    _write_next(machine, signature.tell() < len(signature.getvalue()))


def _hashes(request: Request) -> int:
    """Return about how many hashes a long operation takes, or 0 for a quick one."""
    parameters = request.parameters
    if not isinstance(parameters, SlhDsaSet) or request.operation is Operation.VERIFY:
        return 0
    if not request.signs:
        return parameters.tree_hashes
    keygen = 0 if request.key_source is KeySource.DEFAULT else parameters.tree_hashes
    passes = 2 if request.operation is Operation.SIGN_TWICE else 1
    return keygen + passes * parameters.signing_hashes


def _entropy() -> Iterator[int]:
    while True:
        yield secrets.randbits(256)


class SimBackend:
    """Keeps each application resident in a machine of its own.

    While `profile` is set, it observes every run that is not traced.
    """

    def __init__(self) -> None:
        self._machines: dict[Application, Machine] = {}
        self._trace: CycleTrace | None = None
        self.profile: Profile | None = None

    def machine(self, application: Application) -> Machine:
        """Return the machine that runs an application, with DMEM as its last run left it."""
        if application not in self._machines:
            program = Program.load(application_elf(application))
            self._machines[application] = Machine(program, masked=application.is_masked)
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
        serve = self._serve_parts if request.application is Application.SLHDSA else self._serve
        streamed = serve(machine, request)
        status = Status(machine.read_word("status"))
        # An output that is streamed is its operation's only one, and may end in its buffer.
        outputs = {
            name: streamed + _read_output(machine, request, name, size - len(streamed))
            for name, size in request.output_sizes.items()
            if status is Status.OK
        }
        return Response(status, outputs, Cost(machine.cycles))

    def _start(self, machine: Machine, request: Request) -> None:
        # The hardware's wipe leaves random values in the registers. Their seed is URND's too.
        if request.mask_seed is None:
            machine.start(garbage_seed=secrets.randbits(256))
            machine.rnd = _entropy()
        else:
            machine.reload()  # so that nothing depends on the runs before
            machine.start(garbage_seed=request.mask_seed)
            machine.reseed(request.mask_seed)
        self._trace = CycleTrace(request.trace) if request.trace else None
        machine.keys = request.shares
        machine.write_word("mode", request.mode)
        machine.write_word("status", 0)
        for name, data in request.inputs.items():
            if (request.application, name) != (Application.SLHDSA, "sig"):
                for buffer, part in _buffers(request, name, data).items():
                    _write_rows(machine, buffer, part)
        if "ctx" in request.inputs:
            machine.write_word("ctx_len", len(request.inputs["ctx"]))
        if request.operation in (Operation.SHAKE128, Operation.SHAKE256):
            machine.write_word("digest_len", request.digest_size)

    def _serve(self, machine: Machine, request: Request) -> bytes:
        """Run to the end, sending the message. Return the output that came at pauses."""
        if request.message is None:
            stop = self._resume(machine, request)
        else:
            for chunk in request.chunks():
                _write_chunk(machine, *chunk)
                if (stop := self._resume(machine, request)) is Stop.DONE:
                    break
        squeezed = bytearray()
        while stop is Stop.PAUSED:
            if request.digest_size - len(squeezed) <= CHUNK_SIZE:
                raise BackendError("OTBN paused with nothing to read or write")
            squeezed += _read(machine, "digest", CHUNK_SIZE)
            stop = self._resume(machine, request)
        return bytes(squeezed)

    def _serve_parts(self, machine: Machine, request: Request) -> bytes:
        """The same for SLH-DSA, which says what it pauses for, and streams its signature."""
        assert isinstance(request.parameters, SlhDsaSet)
        chunks, made = request.chunks(), bytearray()
        given = io.BytesIO(request.inputs.get("sig", b""))
        if request.operation is Operation.VERIFY:
            _write_part(machine, given, request.parameters.n)
        if request.message is not None:
            _write_chunk(machine, *next(chunks))
        while self._resume(machine, request) is Stop.PAUSED:
            pause = Pause(machine.read_word("request"))
            if pause is Pause.READ_PART:
                made += _read(machine, "sig", machine.read_word("part_len"))
            elif pause is Pause.WRITE_PART:
                _write_part(machine, given, machine.read_word("part_len"))
            else:
                chunks = request.chunks() if pause is Pause.REWIND else chunks
                _write_chunk(machine, *next(chunks))
        return bytes(made)

    def _resume(self, machine: Machine, request: Request) -> Stop:
        """Run to a pause or the end."""
        expected = _CYCLES_A_HASH * _hashes(request) if request.progress else 0
        stretch = _CYCLES_A_REPORT if expected else _MAX_CYCLES_BETWEEN_PAUSES
        for _ in range(_MAX_CYCLES_BETWEEN_PAUSES // stretch):
            stop = machine.run(machine.cycles + stretch, observer=self._trace or self.profile)
            if request.progress and expected:
                request.progress(min(machine.cycles / expected, 1))
            if stop in (Stop.DONE, Stop.PAUSED):
                return stop
            if stop is Stop.FAULT:
                break
        cause = machine.explain() if stop is Stop.FAULT else "it does not finish"
        machine.reload()
        raise BackendError(f"OTBN failed: {cause}")
