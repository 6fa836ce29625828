# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The operations that the fault campaign disturbs, with answers from kyber-py and dilithium-py."""

import os
import random
from dataclasses import dataclass
from pathlib import Path

from dilithium_py.ml_dsa import ML_DSA_44
from host import Host
from kyber_py.ml_kem import ML_KEM_512

from otbn_pqc.abi import CONSTANTS, MessageForm, Operation, Status
from otbn_tools.elf import Program, read_program
from otbn_tools.registers import Cmd, Reg

_ROW_BYTES = 32


@dataclass(frozen=True)
class Workload:
    name: str
    program: Program
    inputs: dict[str, bytes | int]
    status: Status
    outputs: dict[str, bytes]

    def address(self, symbol: str) -> int:
        return Reg.DMEM + self.program.symbols[symbol].address

    def load(self, host: Host) -> None:
        host.run(Cmd.SEC_WIPE_IMEM)
        host.run(Cmd.SEC_WIPE_DMEM)
        host.write_bytes(Reg.IMEM, self.program.imem)
        host.write_bytes(Reg.DMEM, self.program.dmem)
        for symbol, value in {**self.inputs, "status": 0}.items():
            if isinstance(value, int):
                host.write(self.address(symbol), value)
            else:
                host.write_bytes(self.address(symbol), value + bytes(-len(value) % _ROW_BYTES))


def _program(variable: str) -> Program:
    (elf,) = (path for path in os.environ[variable].split(":") if path.endswith(".elf"))
    return read_program(Path(elf))


def _mode(operation: Operation, k: int, flags: int = 0) -> int:
    return operation | k << CONSTANTS["SET_SHIFT"] | flags


def _message(message: bytes) -> dict[str, bytes | int]:
    return {"msg": message, "msg_len": len(message), "msg_next": CONSTANTS["NEXT_LAST"]}


def workloads() -> list[Workload]:
    rng = random.Random(0)
    ek, dk = ML_KEM_512.key_derive(rng.randbytes(64))
    ss, ct = ML_KEM_512._encaps_internal(ek, rng.randbytes(32))
    pk, sk = ML_DSA_44.key_derive(rng.randbytes(32))
    message, rnd = rng.randbytes(32), rng.randbytes(32)
    sig = ML_DSA_44._sign_internal(sk, message, rnd)

    mlkem, mldsa = _program("OTBN_MLKEM"), _program("OTBN_MLDSA")
    decaps = _mode(Operation.DECAPS, 2)
    sign = _mode(Operation.SIGN, 4, MessageForm.INTERNAL | CONSTANTS["RANDOM_GIVEN"])
    verify = _mode(Operation.VERIFY, 4, MessageForm.INTERNAL)
    return [
        Workload(
            "decapsulation", mlkem, {"mode": decaps, "dk": dk, "ct": ct}, Status.OK, {"ss": ss}
        ),
        Workload(
            "signing",
            mldsa,
            {"mode": sign, "sk": sk, "rnd": rnd, **_message(message)},
            Status.OK,
            {"sig": sig},
        ),
        # The signature is of another message, so it passes every check but the last.
        Workload(
            "bad signature",
            mldsa,
            {"mode": verify, "pk": pk, "sig": sig, **_message(rng.randbytes(32))},
            Status.BAD_SIGNATURE,
            {},
        ),
    ]
