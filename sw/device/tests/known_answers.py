# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The firmware tests' keys and expected results, from kyber-py, dilithium-py and hashlib.

Run as a program, it prints them as a C header.
"""

import hashlib
import itertools
from collections.abc import Iterator
from unittest import mock

from dilithium_py.ml_dsa import ML_DSA_44
from kyber_py.ml_kem import ML_KEM_512

SHA2_256_OID = bytes.fromhex("0609608648016503040201")
# HashML-DSA's functions in the order of their OIDs, but for the two SHAKEs that come last.
PREHASHES = "sha256 sha384 sha512 sha224 sha512_224 sha512_256 sha3_224 sha3_256 sha3_384 sha3_512"


def arbitrary(name: str, size: int) -> bytes:
    return hashlib.shake_128(name.encode()).digest(size)


SHARES = arbitrary("shares", 96)
SIDELOADED = bytes(a ^ b for a, b in zip(SHARES[:48], SHARES[48:], strict=True))
MESSAGE = arbitrary("message", 2100)
SHORT_MESSAGE = MESSAGE[:33]
CONTEXT = arbitrary("context", 255)


def sideload_seed(parameter_set: str, size: int) -> bytes:
    label = f"otbn-pqc/v1/{parameter_set}".encode().ljust(32, b"\0")
    return hashlib.shake_256(label + SIDELOADED).digest(size)


def mlkem() -> Iterator[tuple[str, bytes]]:
    m = arbitrary("m", 32)
    yield "KemM", m
    for name, seed in (
        ("Kem", arbitrary("d and z", 64)),
        ("KemSideload", sideload_seed("ML-KEM-512", 64)),
    ):
        ek, dk = ML_KEM_512.key_derive(seed)
        ss, ct = ML_KEM_512._encaps_internal(ek, m)
        for part, value in {"Seed": seed, "Ek": ek, "Dk": dk, "Ct": ct, "Ss": ss}.items():
            yield name + part, value


class CountingSigner:
    """Signs with a scheme of dilithium-py's, and counts the passes."""

    def __init__(self, scheme) -> None:
        self._scheme = scheme

    def sign(self, sk: bytes, formatted: bytes, rnd: bytes) -> tuple[bytes, int]:
        expand_mask = self._scheme._expand_mask_vector
        with mock.patch.object(self._scheme, "_expand_mask_vector", wraps=expand_mask) as spy:
            return self._scheme._sign_internal(sk, formatted, rnd), spy.call_count

    def sign_in_one_pass(self, sk: bytes, formatted: bytes) -> tuple[bytes, bytes]:
        """Return an rnd that keeps a test short, and its signature."""
        for attempt in itertools.count():
            rnd = arbitrary(f"rnd {attempt}", 32)
            signature, passes = self.sign(sk, formatted, rnd)
            if passes == 1:
                return rnd, signature


def mldsa() -> Iterator[tuple[str, bytes]]:
    seed, other_seed = arbitrary("xi", 32), sideload_seed("ML-DSA-44", 32)
    (pk, sk), (other_pk, other_sk) = ML_DSA_44.key_derive(seed), ML_DSA_44.key_derive(other_seed)
    yield from {"DsaSeed": seed, "DsaPk": pk, "DsaSk": sk, "DsaSideloadSeed": other_seed}.items()
    yield from {"DsaSideloadPk": other_pk, "DsaSideloadSk": other_sk}.items()
    digest = hashlib.sha256(MESSAGE).digest()
    yield "DsaDigest", digest
    yield "DsaMu", hashlib.shake_256(sk[64:128] + b"\0\0" + SHORT_MESSAGE).digest(64)
    for name, key, formatted in (
        ("Short", sk, b"\0\0" + SHORT_MESSAGE),
        ("Long", sk, b"\0\xff" + CONTEXT + MESSAGE),
        ("Prehash", sk, b"\1\3" + CONTEXT[:3] + SHA2_256_OID + digest),
        ("Sideload", other_sk, b"\0\0" + MESSAGE),
    ):
        signed = CountingSigner(ML_DSA_44).sign_in_one_pass(key, formatted)
        yield from zip((f"Dsa{name}Rnd", f"Dsa{name}Sig"), signed, strict=True)


def all_values() -> dict[str, bytes]:
    return {
        "Shares": SHARES,
        "Message": MESSAGE,
        "ShortMessage": SHORT_MESSAGE,
        "Context": CONTEXT,
        "PrehashLengths": bytes([*(hashlib.new(h).digest_size for h in PREHASHES.split()), 32, 64]),
        "Sha3_256Empty": hashlib.sha3_256().digest(),
        "Sha3_224": hashlib.sha3_224(SHORT_MESSAGE).digest(),
        "Sha3_384": hashlib.sha3_384(MESSAGE).digest(),
        "Sha3_512": hashlib.sha3_512(MESSAGE).digest(),
        "Shake128": hashlib.shake_128(SHORT_MESSAGE).digest(2051),
        "Shake256": hashlib.shake_256(MESSAGE[:2048]).digest(45),
        **dict(mlkem()),
        **dict(mldsa()),
    }


def print_header(values: dict[str, bytes]) -> None:
    print("#include <stdint.h>")
    for name, value in values.items():
        print(f"static const _Alignas(4) uint8_t k{name}[] = {{{','.join(map(str, value))}}};")


if __name__ == "__main__":
    print_header(all_values())
