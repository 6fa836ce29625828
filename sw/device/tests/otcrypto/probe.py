# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Makes otcrypto calls on the simulated system, through probe.c."""

import enum
import hashlib
import os
import random
import struct
import subprocess
import zlib
from typing import NamedTuple

OK, BAD_ARGS, RECOVERABLE, NOT_IMPLEMENTED = 0x739, 0x8000FEA3, 0x8000534A, 0x80008D2C
TRUE, FALSE = 0x739, 0x1D4
HEDGED, DETERMINISTIC = 0x7138777C, 0x8ACCEA7F
KEY_MODE = 0x0ABC0CEE
Q = 3329

# By NIST's names.
HASH_MODES = {
    "none": 0xE4FD3000,
    "SHA2-256": 0xDEA7C201,
    "SHA2-384": 0x7C98E302,
    "SHA2-512": 0x3B329403,
    "SHA3-224": 0x4BC371C7,
    "SHA3-256": 0x9456F208,
    "SHA3-384": 0xC37E4309,
    "SHA3-512": 0x71CF840A,
    "SHAKE-128": 0xB7C8520B,
    "SHAKE-256": 0x2F2D620C,
}

Call = enum.IntEnum(
    "Call",
    "DSA_KEYGEN SIGN SIGN_ONCE SIGN_GLITCHED VERIFY KEYCHECK KEM_KEYGEN ENCAPS DECAPS MISUSE "
    "SIGN_ABANDONED",
    start=0,
)
OUTPUT_SIZES = {
    Call.DSA_KEYGEN: (2592, 6368),
    Call.SIGN: (4628, 0),
    Call.SIGN_ONCE: (4628, 0),
    Call.SIGN_GLITCHED: (4628, 0),
    Call.KEM_KEYGEN: (1568, 4736),
    Call.ENCAPS: (1568, 32),
    Call.DECAPS: (0, 32),
}


class Answer(NamedTuple):
    status: int
    ok: int
    secret_checksum: int
    cycles: int
    public: bytes
    secret: bytes


class StoppedError(Exception):
    """The firmware stopped; the text is its console's."""


def words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}I", *values)


def blinded_checksum(blob: bytes) -> int:
    return zlib.crc32(words(0x7F4, KEY_MODE, len(blob), FALSE, 0, FALSE, 0xA7E, len(blob)) + blob)


def digest(function: str, message: bytes) -> bytes:
    if function.startswith("SHAKE"):
        return hashlib.new(function.lower().replace("-", "_"), message).digest(32)
    return hashlib.new(function.lower().replace("2-", "").replace("-", "_"), message).digest()


def xor(a: bytes, b: bytes) -> bytes:
    return bytes(x ^ y for x, y in zip(a, b, strict=True))


def shares(secret: bytes) -> bytes:
    mask = random.Random(secret).randbytes(len(secret))
    return mask + xor(mask, secret)


def joined(both: bytes) -> bytes:
    return xor(both[: len(both) // 2], both[len(both) // 2 :])


def dsa_blob(sk: bytes) -> bytes:
    vectors = shares(sk[128:800]) + shares(sk[800:1568])
    return sk[:32] + shares(sk[32:64]) + sk[64:128] + vectors + sk[1568:]


def dsa_key(blob: bytes) -> bytes:
    vectors = joined(blob[160:1504]) + joined(blob[1504:3040])
    return blob[:32] + joined(blob[32:96]) + blob[96:160] + vectors + blob[3040:]


def _combine(a: bytes, b: bytes, sign: int) -> bytes:
    x, y = int.from_bytes(a, "little"), int.from_bytes(b, "little")
    fields = range(0, 8 * len(a), 12)
    total = sum(((x >> at & 0xFFF) + sign * (y >> at & 0xFFF)) % Q << at for at in fields)
    return total.to_bytes(len(a), "little")


def kem_blob(dk: bytes) -> bytes:
    mask = _combine(random.Random(dk).randbytes(1536), bytes(1536), 1)
    return _combine(dk[:1536], mask, -1) + mask + dk[1536:-32] + shares(dk[-32:])


def kem_key(blob: bytes) -> bytes:
    return _combine(blob[:1536], blob[1536:3072], 1) + blob[3072:-64] + joined(blob[-64:])


class Probe(subprocess.Popen[bytes]):
    def __init__(self) -> None:
        pipe = subprocess.PIPE
        command = [os.environ["SOC"], os.environ["PROBE"]]
        super().__init__(command, stdin=pipe, stdout=pipe, stderr=pipe)

    def call(
        self,
        call: Call,
        key: bytes = b"",
        *,
        message: bytes = b"",
        context: bytes = b"",
        data: bytes = b"",
        function: str = "none",
        rnd: bytes | None = None,
        hash_mode: int | None = None,
        checksum: int | None = None,
    ) -> Answer:
        """`data` is the signature, m or the ciphertext. Without `rnd`, signing is deterministic."""
        assert self.stdin
        assert self.stdout
        assert self.stderr
        if checksum is None and call in (Call.VERIFY, Call.MISUSE):
            checksum = zlib.crc32(words(KEY_MODE, len(key)) + key)
        sha2 = digest(function, message) if function.startswith("SHA2") else b""
        inputs = [key, message, context, data, sha2, shares(rnd) if rnd else b""]
        sizes = OUTPUT_SIZES.get(call, (0, 0))
        header = words(
            call,
            hash_mode or HASH_MODES[function],
            HEDGED if rnd else DETERMINISTIC,
            blinded_checksum(key) if checksum is None else checksum,
            *sizes,
            *map(len, inputs),
        )
        self.stdin.write(header + b"".join(inputs))
        self.stdin.flush()
        if not (response := self.stdout.read(20)):
            raise StoppedError(self.stderr.read().decode())
        status, ok, checksum, cycles, _stack = struct.unpack("<5I", response)
        print(f"{call.name}: {cycles} cycles")
        return Answer(status, ok, checksum, cycles, *map(self.stdout.read, sizes))
