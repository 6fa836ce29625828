# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The forms in which ML-DSA takes a message."""

import hashlib
import inspect
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from otbn_pqc.arguments import checked, conform
from otbn_pqc.errors import InputError, WeakHashWarning
from otbn_pqc.keys import check_size
from otbn_pqc.parameters import ParameterSet

# A byte string, whole or in pieces such as the blocks of a file.
Data = bytes | Iterable[bytes]

MU_SIZE = 64
MAX_CONTEXT_SIZE = 255


class PreHash(NamedTuple):
    """A hash that HashML-DSA allows. `id` is the last arc of its OID."""

    id: int
    hashlib_name: str
    size: int


# By the names that ACVP gives them.
_PRE_HASHES = {
    "SHA2-224": PreHash(4, "sha224", 28),
    "SHA2-256": PreHash(1, "sha256", 32),
    "SHA2-384": PreHash(2, "sha384", 48),
    "SHA2-512": PreHash(3, "sha512", 64),
    "SHA2-512/224": PreHash(5, "sha512_224", 28),
    "SHA2-512/256": PreHash(6, "sha512_256", 32),
    "SHA3-224": PreHash(7, "sha3_224", 28),
    "SHA3-256": PreHash(8, "sha3_256", 32),
    "SHA3-384": PreHash(9, "sha3_384", 48),
    "SHA3-512": PreHash(10, "sha3_512", 64),
    "SHAKE-128": PreHash(11, "shake_128", 32),
    "SHAKE-256": PreHash(12, "shake_256", 64),
}
PRE_HASHES = tuple(_PRE_HASHES)


def pieces(data: Data) -> Iterable[bytes]:
    """Return `data` as pieces, each of which is checked as it is read."""
    if inspect.isgenerator(data) and inspect.getgeneratorstate(data) == inspect.GEN_CLOSED:
        raise InputError("the message is a generator that has been read to its end already")
    if isinstance(data, bytes):
        return [data]
    return (conform("a piece of a message", piece, bytes) for piece in data)


def pre_hash(name: str) -> PreHash:
    if name not in PRE_HASHES:
        raise InputError(f"{name!r} is not one of {', '.join(PRE_HASHES)}")
    return _PRE_HASHES[name]


def warn_if_weak(name: str, parameters: ParameterSet) -> None:
    """Warn of a pre-hash whose collisions are easier to find than a forgery (FIPS 204, 5.4)."""
    strength = 8 * pre_hash(name).size // 2
    if strength < parameters.strength:
        warnings.warn(
            f"{name} gives {strength} bits of security, and {parameters} is meant to give "
            f"{parameters.strength}; SHA2-512, SHA3-512 and SHAKE-256 suit every set",
            WeakHashWarning,
            stacklevel=5,
        )


@checked
@dataclass(frozen=True)
class Digest:
    """A message's digest under one of PRE_HASHES, which selects HashML-DSA."""

    algorithm: str
    value: bytes

    def __post_init__(self) -> None:
        check_size(f"a {self.algorithm} digest", self.value, pre_hash(self.algorithm).size)

    @classmethod
    def of(cls, algorithm: str, message: Data) -> "Digest":
        """Hash a message on the host, as the caller of HashML-DSA does."""
        function = pre_hash(algorithm)
        state = hashlib.new(function.hashlib_name)
        for piece in pieces(message):
            state.update(piece)
        length = [] if state.digest_size else [function.size]
        return cls(algorithm, state.digest(*length))


@checked
@dataclass(frozen=True)
class Mu:
    """The message representative, which already binds the public key and the context."""

    value: bytes

    def __post_init__(self) -> None:
        check_size("mu", self.value, MU_SIZE)


@checked
@dataclass(frozen=True)
class Internal:
    """M' itself, for the internal interface of FIPS 204, which is meant for testing."""

    data: Data


Message = Data | Digest | Mu | Internal
