# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The `soc` backend: firmware on Ibex drives the RTL through the C library, under Verilator.

sw/device/server/server.c is the firmware, and describes what goes through the pipe.
"""

import contextlib
import secrets
import struct
import subprocess
import tempfile
from pathlib import Path
from typing import IO, cast

from otbn_pqc.abi import Application, Status
from otbn_pqc.backends.interface import Cost, Request, Response
from otbn_pqc.errors import BackendError, InputError
from otbn_tools.registers import ErrBits
from otbnsim.machine import OVERHEAD_CYCLES

# The firmware keeps a request's inputs and outputs, but not its message, in RAM.
MAX_BUFFERED_BYTES = 512 * 1024

_APPLICATIONS = (Application.MLKEM, Application.MLDSA, Application.SHA3)
# After the shares: the buffers that each of the firmware's inputs can hold.
_INPUTS = (("seed", "dk", "sk"), ("ek", "pk"), ("ct", "sig"), ("m", "rnd"), ("ctx",))
_OUTPUTS = 3
_SHARE_SIZE = 48
_RESPONSE = struct.Struct("<6I")


def _words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}I", *values)


class SocBackend:
    """Runs one model for many requests.

    With `cold`, the cost of each request includes loading its application; otherwise it never
    does. With `checked`, transfers go in random order and are checksummed.
    """

    def __init__(
        self, model: Path, firmware: Path, *, cold: bool = False, checked: bool = False
    ) -> None:
        self.cold = cold
        self.checked = checked
        self._model = model
        self._firmware = firmware
        self._system: _System | None = None

    def run(self, request: Request) -> Response:
        header = self._encode(request)
        self._system = self._system or _System(self._model, self._firmware)
        try:
            self._system.write(header)
            for chunk, more in request.chunks():
                self._system.write(_words(len(chunk), more) + chunk)
            return _read_response(self._system, request)
        except BaseException:
            # The firmware may be in the middle of the request, and OTBN may be locked.
            self.close()
            raise

    def close(self) -> None:
        if self._system:
            self._system.close()
            self._system = None

    def _encode(self, request: Request) -> bytes:
        shares = b"".join(share.to_bytes(_SHARE_SIZE, "little") for share in request.shares or ())
        inputs = [shares]
        inputs += [b"".join(request.inputs.get(name, b"") for name in names) for names in _INPUTS]
        sizes = [*map(len, inputs), *request.output_sizes.values()]
        if sum(sizes) > MAX_BUFFERED_BYTES:
            raise InputError(
                f"the soc backend has room for {MAX_BUFFERED_BYTES} bytes of keys and output, "
                f"not {sum(sizes)}"
            )
        sizes += [0] * (_OUTPUTS - len(request.output_sizes))
        application = _APPLICATIONS.index(request.application)
        return _words(application, request.mode, self.cold, self.checked, *sizes) + b"".join(inputs)


class _System:
    """The model's process. Its end, which is never expected, raises BackendError."""

    def __init__(self, model: Path, firmware: Path) -> None:
        with contextlib.ExitStack() as resources:
            self._console = resources.enter_context(tempfile.TemporaryFile())
            try:
                self._process = subprocess.Popen(
                    [model, "--seed", str(secrets.randbits(64)), "--", firmware],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=self._console,
                )
            except OSError as error:
                raise BackendError(f"{model}: {error.strerror}") from None
            self._resources = resources.pop_all()
        self._to_firmware = cast(IO[bytes], self._process.stdin)
        self._from_firmware = cast(IO[bytes], self._process.stdout)

    def write(self, data: bytes) -> None:
        try:
            self._to_firmware.write(data)
            self._to_firmware.flush()
        except BrokenPipeError:
            raise self._ended() from None

    def read(self, size: int) -> bytes:
        data = self._from_firmware.read(size)
        if len(data) < size:
            raise self._ended()
        return data

    def close(self) -> None:
        with self._resources, contextlib.suppress(BrokenPipeError), self._process:
            self._process.kill()

    def _ended(self) -> BackendError:
        status = self._process.wait()
        self._console.seek(0)
        said = " ".join(self._console.read().decode(errors="replace").split())
        return BackendError(f"the simulated system stopped: {said or f'status {status}'}")


def _read_response(system: _System, request: Request) -> Response:
    code, failure_size, err_bits, otbn_cycles, ibex_cycles, stack_bytes = _RESPONSE.unpack(
        system.read(_RESPONSE.size)
    )
    if failure_size:
        failure = system.read(failure_size).decode()
        names = "|".join(name for name, bit in ErrBits.__members__.items() if err_bits & bit)
        raise BackendError(f"OTBN failed: {failure}, ERR_BITS {names or 0}")
    status = Status(code)
    sizes = request.output_sizes if status is Status.OK else {}
    outputs = {name: system.read(size) for name, size in sizes.items()}
    # A request that the library refuses never reaches OTBN.
    otbn_cycles += OVERHEAD_CYCLES if otbn_cycles else 0
    return Response(status, outputs, Cost(otbn_cycles, ibex_cycles, stack_bytes))
