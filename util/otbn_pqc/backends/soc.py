# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The `soc` backend: firmware on Ibex drives the RTL through the C library, under Verilator.

sw/device/server/server.c is the firmware, and describes what goes through the pipe.
"""

import contextlib
import os
import secrets
import struct
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import IO, cast

from otbn_pqc.abi import Application, Status
from otbn_pqc.backends.interface import Cost, Request, Response
from otbn_pqc.errors import BackendError, InputError
from otbn_pqc.parameters import SlhDsaSet
from otbn_tools.processes import ends_with_parent
from otbn_tools.registers import ErrBits
from otbnsim.machine import OVERHEAD_CYCLES

# The firmware keeps a request's inputs and outputs, but not its message, in RAM.
MAX_BUFFERED_BYTES = 512 * 1024

_APPLICATIONS = (
    Application.MLKEM,
    Application.MLDSA,
    Application.SHA3,
    Application.SLHDSA,
    Application.MLKEM_MASKED,
    Application.MLDSA_MASKED,
)
# After the shares: the buffers that each of the firmware's inputs can hold.
_INPUTS = (("seed", "dk", "sk"), ("ek", "pk"), ("ct", "sig"), ("m", "rnd"), ("ctx",))
_OUTPUTS = 3
_SHARE_SIZE = 48
_RESPONSE = struct.Struct("<6I")
# Before its response, SLH-DSA's signing sends this for each part: R, SIG_FORS and d layers.
_PART_DONE = b"\xff" * 4


def _words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}I", *values)


class SocBackend:
    """Runs one model for many requests.

    With `cold`, the cost of each request includes loading its application; otherwise it never
    does. With `checked`, transfers go in random order and are checksummed. A masked request
    with a mask seed gets a new model, whose entropy source has that seed.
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
        if request.masked and request.mask_seed is not None:
            self.close()
        # After a fork, the model and its answers are still the parent's.
        if self._system is None or self._system.owner != os.getpid():
            self._system = _System(self._model, self._firmware, request.mask_seed)
        system = self._system
        try:
            system.write(header)
            chunks = system.write_message(request)
            # SLH-DSA signs in two passes. OTBN still has a message of one chunk.
            if chunks > 1 and request.signs and request.application is Application.SLHDSA:
                system.write_message(request)
            return _read_response(system, request)
        except BaseException:
            # The firmware may be in the middle of the request, and OTBN may be locked.
            self.close()
            raise

    def close(self) -> None:
        system, self._system = self._system, None
        if system and system.owner == os.getpid():
            system.close()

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

    def __init__(self, model: Path, firmware: Path, seed: int | None) -> None:
        self.owner = os.getpid()
        seed = secrets.randbits(64) if seed is None else seed
        # Another thread may end before the next call, and would take the model with it.
        on_main_thread = threading.current_thread() is threading.main_thread()
        with contextlib.ExitStack() as resources:
            self._console = resources.enter_context(tempfile.TemporaryFile())
            try:
                self._process = subprocess.Popen(
                    [model, "--seed", str(seed), "--", firmware],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=self._console,
                    preexec_fn=ends_with_parent() if on_main_thread else None,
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

    def write_message(self, request: Request) -> int:
        """Send the message, and return the number of its chunks."""
        count = 0
        for chunk, more in request.chunks():
            self.write(_words(len(chunk), more) + chunk)
            count += 1
        return count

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
    parts = 0
    while (start := system.read(len(_PART_DONE))) == _PART_DONE:
        parts += 1
        if request.progress and isinstance(request.parameters, SlhDsaSet):
            request.progress(parts / (request.parameters.d + 2))
    code, failure_size, err_bits, otbn_cycles, ibex_cycles, stack_bytes = _RESPONSE.unpack(
        start + system.read(_RESPONSE.size - len(start))
    )
    if failure_size:
        failure = system.read(failure_size).decode()
        if failure == "kPqcErrUnsupported" and request.masked:
            raise BackendError("this OTBN cannot run a masked application: it needs MaskedEn = 1")
        names = "|".join(name for name, bit in ErrBits.__members__.items() if err_bits & bit)
        raise BackendError(f"OTBN failed: {failure}, ERR_BITS {names or 0}")
    status = Status(code)
    sizes = request.output_sizes if status is Status.OK else {}
    outputs = {name: system.read(size) for name, size in sizes.items()}
    # A request that the library refuses never reaches OTBN.
    otbn_cycles += OVERHEAD_CYCLES if otbn_cycles else 0
    return Response(status, outputs, Cost(otbn_cycles, ibex_cycles, stack_bytes))
