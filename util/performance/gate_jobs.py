# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Operations as jobs for the block's netlist, each with a check against the simulator."""

import dataclasses
import hashlib
import os
import random
import struct
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from gates.bus import Job
from synthesis import FlowError

from otbn_pqc.backends.interface import Request, Response
from otbn_pqc.backends.sim import SimBackend
from otbn_pqc.bench import workload
from otbn_pqc.device import Otbn
from otbn_pqc.parameters import Family, ParameterSet
from otbn_pqc.shares import joined
from otbn_pqc.splitting import SplittingOtbn
from otbn_tools.registers import DMEM_WINDOW_BYTES
from otbnsim import Machine, Program, Stop
from otbnsim.machine import OVERHEAD_CYCLES

_Q = 3329


class Case(NamedTuple):
    name: str
    job: Job
    cycles: int  # from the first instruction to `ecall`
    is_right: Callable[[Mapping[int, int]], bool]

    def check(self, results: Mapping[int, int]) -> None:
        if not self.is_right(results):
            raise FlowError(f"{self.name} has another result on the netlist than on the simulator")


def _written(machine: Machine) -> dict[int, int]:
    """The words in the host's half of DMEM that have a value."""
    addresses = range(0, DMEM_WINDOW_BYTES, 4)
    return {at: machine.read_word(at) for at in addresses if not _is_blank(machine, at)}


def _is_blank(machine: Machine, address: int) -> bool:
    return machine.dmem.first_unwritten(address, 4) is not None


def _unmasked(request: Request, response: Response) -> object:
    outputs, parameters = response.outputs, request.parameters
    if request.masked and parameters:
        outputs = {name: joined(parameters, name, data) for name, data in outputs.items()}
    return response.status, outputs


class _Replay(SimBackend):
    """Reads an operation's outputs from a DMEM that was computed elsewhere."""

    results: Mapping[int, int]

    def _resume(self, machine: Machine, request: Request) -> Stop:
        for address, word in self.results.items():
            machine.write_word(address, word)
        return Stop.DONE


class _Recorder(SimBackend):
    def __init__(self) -> None:
        super().__init__()
        self.cases: list[Case] = []
        self._replay = _Replay()

    def _resume(self, machine: Machine, request: Request) -> Stop:
        before, stop = _written(machine), super()._resume(machine, request)
        self._job = Job(machine.program.imem, before, list(_written(machine)))
        return stop

    def run(self, request: Request) -> Response:
        if request.message is not None:
            request = dataclasses.replace(request, message=list(request.message))
        response = super().run(request)

        def is_right(results: Mapping[int, int]) -> bool:
            self._replay.results = results
            return _unmasked(request, self._replay.run(request)) == _unmasked(request, response)

        name = f"{'Masked ' * request.masked}{request.parameters} {request.operation.name.lower()}"
        cycles = response.cost.otbn_cycles - OVERHEAD_CYCLES
        self.cases.append(Case(name, self._job, cycles, is_right))
        return response


def _typical_message(parameters: ParameterSet) -> bytes:
    """One of the benchmark's that takes its mean number of passes to sign, rounded."""
    by_passes = workload.MESSAGES_BY_PASSES[parameters.name]
    passes = [count for count, numbers in by_passes.items() for _ in numbers]
    return workload.message(parameters, by_passes[round(sum(passes) / len(passes))][0])


def operations(parameters: ParameterSet, masked: bool) -> list[Case]:
    """Those of ML-KEM or ML-DSA, with the benchmark's first key."""
    recorder = _Recorder()
    otbn = (SplittingOtbn if masked else Otbn)(recorder, mask_seed=0)
    pair = otbn.generate_key(parameters, workload.seed(parameters, 0))
    if parameters.family is Family.ML_KEM:
        sent = otbn.encapsulate(pair.public, randomness=workload.message(parameters, 0))
        otbn.decapsulate(pair.private, sent.ciphertext)
    else:
        message = _typical_message(parameters)
        signature = otbn.sign(pair.private, message, deterministic=True)
        if not masked:
            otbn.verify(pair.public, message, signature=signature)
    return recorder.cases


def _program(name: str, buffer: str, data: bytes, result: str, size: int) -> Case:
    elfs = map(Path, f"{os.environ['EXPERIMENT_ELFS']}:{os.environ['SHA3_ELF']}".split(":"))
    (elf,) = (path for path in elfs if path.name == f"{name}.elf")
    machine = Machine(Program.load(elf), masked=True)
    machine.write(buffer, data)
    before = _written(machine)
    if machine.run() is not Stop.DONE:
        raise FlowError(f"{elf}: {machine.explain()}")
    start = machine.program.address(result)
    expected = {at: machine.read_word(at) for at in range(start, start + size, 4)}
    job = Job(machine.program.imem, before, list(expected))
    return Case(name, job, machine.cycles - OVERHEAD_CYCLES, lambda got: got == expected)


def kernel(name: str) -> Case:
    """One of the programs in sw/otbn/crypto/experiments, on random data."""
    rng = random.Random(0)
    if name.startswith("ntt"):
        data = struct.pack("<256H", *(rng.randrange(_Q) for _ in range(256)))
        return _program(name, "poly", data, "poly", len(data))
    return _program(name, "state", rng.randbytes(200) + bytes(24), "state", 200)


def masked_sha3() -> Case:
    shares = random.Random(0).randbytes(64)
    message = bytes(a ^ b for a, b in zip(shares[:32], shares[32:], strict=True))
    digest = struct.unpack("<8I", hashlib.sha3_256(message).digest())
    case = _program("masked_sha3", "shares", shares, "digest", 32)
    return case._replace(is_right=lambda got: tuple(got.values()) == digest)
