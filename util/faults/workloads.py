# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The operations that faults are injected into, each with the answer of another implementation."""

import hashlib
import os
import random
import struct
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from app_host import flip
from dilithium_py.ml_dsa import ML_DSA_44 as DILITHIUM
from forgeries import forge, verification_inputs
from kyber_py.ml_kem import ML_KEM_512 as KYBER
from rejected_passes import rejected_case

from otbn_pqc import layouts, shares
from otbn_pqc.abi import CONSTANTS, Operation, Status
from otbn_pqc.backends.interface import Request
from otbn_pqc.keys import PrivateKey, PublicKey
from otbn_pqc.messages import Internal, Mu
from otbn_pqc.parameters import ML_DSA_44, ML_KEM_512
from otbn_pqc.requests import key_request, masked_request, with_message
from otbn_tools.elf import Program, read_program

_Q = 8380417

Buffers = Mapping[str, bytes]


@dataclass(frozen=True)
class Workload:
    """`is_right` judges what the buffers of `outputs` hold, whatever their sharing."""

    name: str
    program: Program
    inputs: Buffers
    outputs: Mapping[str, int] = field(default_factory=dict)
    is_right: Callable[[Buffers], bool] = lambda _: True
    status: Status | None = None


def _word(value: int) -> bytes:
    return value.to_bytes(4, "little")


@cache
def _program(name: str) -> Program:
    paths = os.environ["OTBN_" + name.upper()].split(":")
    (elf,) = (path for path in paths if path.endswith(".elf"))
    return read_program(Path(elf))


def _operation(name: str, request: Request, status: Status = Status.OK, **right: bytes) -> Workload:
    parameters = request.parameters
    assert parameters

    def cut(what: str, data: bytes) -> dict[str, bytes]:
        return layouts.cut(parameters, what, data) if request.masked else {what: data}

    inputs = {"mode": _word(request.mode), "status": _word(0)}
    for what, data in request.inputs.items():
        inputs |= cut(what, data)
    if request.message is not None:
        ((chunk, _),) = request.chunks()
        last = CONSTANTS["NEXT_LAST"]
        inputs |= {"msg": chunk, "msg_len": _word(len(chunk)), "msg_next": _word(last)}
    places = {what: cut(what, bytes(request.output_sizes[what])) for what in right}

    def is_right(read: Buffers) -> bool:
        if not request.masked:
            return all(read[what] == data for what, data in right.items())
        got = {what: layouts.paste(parameters, what, read) for what in right}
        return {what: shares.joined(parameters, what, data) for what, data in got.items()} == right

    sizes = {buffer: len(data) for place in places.values() for buffer, data in place.items()}
    name = f"masked {name}" if request.masked else name
    return Workload(name, _program(request.application.name), inputs, sizes, is_right, status)


def _private(operation: Operation, key: PrivateKey, masked: bool, **inputs: bytes) -> Request:
    if masked:
        return masked_request(operation, shares.split_key(key, mask_seed=0), False, **inputs)
    return key_request(operation, key, **inputs)


def key_generation(masked: bool = False) -> Workload:
    seed = random.Random(0).randbytes(64)
    ek, dk = KYBER.key_derive(seed)
    request = _private(Operation.KEYGEN, PrivateKey(ML_KEM_512, seed), masked)
    return _operation("key generation", request, ek=ek, dk=dk)


def decapsulation(masked: bool = False, valid: bool = True) -> Workload:
    """An invalid ciphertext differs in its last bits but three, and decrypts to the same m."""
    rng = random.Random(0)
    ek, dk = KYBER.key_derive(rng.randbytes(64))
    _, ct = KYBER._encaps_internal(ek, rng.randbytes(32))
    ct = ct if valid else ct[:-1] + bytes([ct[-1] ^ 0x10])
    request = _private(Operation.DECAPS, PrivateKey(ML_KEM_512, expanded=dk), masked, ct=ct)
    name = "decapsulation" if valid else "invalid ciphertext"
    return _operation(name, request, ss=KYBER.decaps(dk, ct))


def _signing(masked: bool, sk: bytes, message: bytes, rnd: bytes) -> Workload:
    sig = DILITHIUM._sign_internal(sk, message, rnd)
    rnd = shares.packed(shares.split(rnd, mask_seed=0)) if masked else rnd
    request = _private(Operation.SIGN, PrivateKey(ML_DSA_44, expanded=sk), masked, rnd=rnd)
    return _operation("signing", with_message(request, Internal(message), b""), sig=sig)


def signing(masked: bool = False) -> Workload:
    """Its first pass succeeds."""
    rng = random.Random(0)
    _, sk = DILITHIUM.key_derive(rng.randbytes(128)[96:])
    return _signing(masked, sk, message=rng.randbytes(32), rnd=rng.randbytes(32))


def rejected_pass(masked: bool, check: str) -> Workload:
    """Signing, whose first pass fails that check alone."""
    case, _ = rejected_case(ML_DSA_44.k, check, 0)
    return _signing(masked, case.sk, case.prefix + case.msg, case.rnd)


def bad_signature() -> Workload:
    """One bit of c-tilde is all that keeps it from passing."""
    inputs = verification_inputs(ML_DSA_44.k, flip(forge(ML_DSA_44.k), 0))
    request = key_request(Operation.VERIFY, PublicKey(ML_DSA_44, inputs["pk"]), sig=inputs["sig"])
    request = with_message(request, Mu(inputs["msg"]), b"")
    return _operation("bad signature", request, Status.BAD_SIGNATURE)


def masked_addition() -> Workload:
    """Each of the masking accelerator's operations, as stock programs use them."""
    rng = random.Random(0)
    x0, x1, y, mask = ([rng.randrange(_Q) for _ in range(8)] for _ in range(4))
    right = [sum(lane) % _Q for lane in zip(x0, x1, y, strict=True)]
    hidden = [value ^ bits for value, bits in zip(y, mask, strict=True)]
    inputs = {"x": struct.pack("<16I", *x0, *x1), "y": struct.pack("<16I", *hidden, *mask)}

    def is_right(read: Buffers) -> bool:
        xors, sums = (struct.unpack("<16I", read[f"{k}_sum"]) for k in ("boolean", "arithmetic"))
        joined = [(xors[i] ^ xors[8 + i], (sums[i] + sums[8 + i]) % _Q) for i in range(8)]
        return joined == [(value, value) for value in right]

    outputs = {"boolean_sum": 64, "arithmetic_sum": 64}
    program = _program("add_shares")
    return Workload("accelerator", program, {**inputs, "modulus": _word(_Q)}, outputs, is_right)


def kmac_hash() -> Workload:
    message = random.Random(0).randbytes(200)
    right = {"digest": hashlib.sha3_256(message).digest(), "errors": _word(0)}
    inputs = {"message": message, "message_len": _word(len(message))}
    sizes = {buffer: len(data) for buffer, data in right.items()}
    return Workload("KMAC link", _program("kmac_hash"), inputs, sizes, lambda read: read == right)


def workloads() -> list[Workload]:
    return [
        *(
            make(masked)
            for make in (key_generation, decapsulation, signing)
            for masked in (False, True)
        ),
        bad_signature(),
        masked_addition(),
        kmac_hash(),
    ]
