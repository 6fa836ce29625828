# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Secrets and private keys in two shares. Splitting and joining them is not protected."""

import io
import random
from dataclasses import dataclass, field

from otbn_pqc import layouts
from otbn_pqc.arguments import checked
from otbn_pqc.errors import InputError
from otbn_pqc.keys import EXPANDED_BUFFER, PrivateKey, check_size
from otbn_pqc.parameters import SECRET_SIZE, Family, ParameterSet, check_known

_KEM_Q = 3329
_KEM_BITS = 12


@checked
@dataclass(frozen=True)
class Shares:
    """Two byte strings of one length, whose XOR is a secret."""

    share0: bytes = field(repr=False)
    share1: bytes = field(repr=False)

    def __post_init__(self) -> None:
        check_size("the second share, like the first,", self.share1, len(self.share0))


def packed(shares: Shares) -> bytes:
    return shares.share0 + shares.share1


def unpacked(data: bytes) -> Shares:
    return Shares(data[: len(data) // 2], data[len(data) // 2 :])


@checked
@dataclass(frozen=True)
class MaskedKey:
    """A private key of ML-KEM or ML-DSA in shares: a seed, an expanded key, or both."""

    parameters: ParameterSet
    seed: Shares | None = field(default=None, repr=False)
    expanded: bytes | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        parameters = self.parameters
        check_known(parameters)
        layouts.check_maskable(parameters)
        if self.seed is None and self.expanded is None:
            raise InputError("a masked key needs a seed or an expanded key")
        if self.seed is not None:
            check_size(f"a share of an {parameters} seed", self.seed.share0, parameters.seed_size)
        if self.expanded is not None:
            size = layouts.masked_size(parameters, EXPANDED_BUFFER[parameters.family])
            check_size(f"an expanded {parameters} key in shares", self.expanded, size)


def masks_from(seed: int | None, purpose: str) -> random.Random:
    """Return the operating system's randomness, or else values that follow from the seed."""
    return random.SystemRandom() if seed is None else random.Random(f"{purpose} {seed}")


def _xor(left: bytes, right: bytes) -> bytes:
    return bytes(a ^ b for a, b in zip(left, right, strict=True))


def _split(secret: bytes, masks: random.Random) -> Shares:
    mask = masks.randbytes(len(secret))
    return Shares(mask, _xor(secret, mask))


def _decode(vector: bytes) -> list[int]:
    whole = int.from_bytes(vector, "little")
    return [whole >> at & (1 << _KEM_BITS) - 1 for at in range(0, 8 * len(vector), _KEM_BITS)]


def _encode(coefficients: list[int]) -> bytes:
    whole = sum(each % _KEM_Q << _KEM_BITS * index for index, each in enumerate(coefficients))
    return whole.to_bytes(len(coefficients) * _KEM_BITS // 8, "little")


def _split_dk(parameters: ParameterSet, dk: bytes, masks: random.Random) -> bytes:
    size = layouts.parts(parameters, "dk")[0].size
    secret = _decode(dk[:size])
    share0 = [masks.randrange(_KEM_Q) for _ in secret]
    share1 = [each - mask for each, mask in zip(secret, share0, strict=True)]
    z = packed(_split(dk[-SECRET_SIZE:], masks))
    return _encode(share0) + _encode(share1) + dk[size:-SECRET_SIZE] + z


def _join_dk(parameters: ParameterSet, dk: bytes) -> bytes:
    share0, share1, ek, ek_hash, z0, z1 = layouts.cut(parameters, "dk", dk).values()
    secret = [a + b for a, b in zip(_decode(share0), _decode(share1), strict=True)]
    return _encode(secret) + ek + ek_hash + _xor(z0, z1)


def _split_sk(parameters: ParameterSet, sk: bytes, masks: random.Random) -> bytes:
    plain, pieces = io.BytesIO(sk), []
    for buffer, size in layouts.parts(parameters, "sk"):
        if buffer != "sk_s1":
            piece = plain.read(size)
            pieces.append(packed(_split(piece, masks)) if buffer == "sk_s0" else piece)
    return b"".join(pieces)


def _join_sk(parameters: ParameterSet, sk: bytes) -> bytes:
    shared = io.BytesIO(sk)
    pieces: list[bytes] = []
    for buffer, size in layouts.parts(parameters, "sk"):
        piece = shared.read(size)
        pieces.append(_xor(pieces.pop(), piece) if buffer == "sk_s1" else piece)
    return b"".join(pieces)


def joined(parameters: ParameterSet, name: str, data: bytes) -> bytes:
    """Return what the unmasked application has for an input or output of a masked one."""
    if name in EXPANDED_BUFFER.values():
        return (_join_dk if name == "dk" else _join_sk)(parameters, data)
    return join(unpacked(data)) if layouts.parts(parameters, name) else data


@checked
def split(secret: bytes, *, mask_seed: int | None = None) -> Shares:
    """Return random shares of a secret. Unprotected: it handles the secret itself."""
    return _split(secret, masks_from(mask_seed, "secret"))


@checked
def join(shares: Shares) -> bytes:
    """Return the secret. Unprotected."""
    return _xor(shares.share0, shares.share1)


@checked
def split_key(key: PrivateKey, *, mask_seed: int | None = None) -> MaskedKey:
    """Return each form that the key has in random shares. Unprotected."""
    parameters, masks = key.parameters, masks_from(mask_seed, "key")
    layouts.check_maskable(parameters)
    split_expanded = _split_dk if parameters.family is Family.ML_KEM else _split_sk
    return MaskedKey(
        parameters,
        None if key.seed is None else _split(key.seed, masks),
        None if key.expanded is None else split_expanded(parameters, key.expanded, masks),
    )


@checked
def join_key(key: MaskedKey) -> PrivateKey:
    """Return the standard's form of a key. Unprotected."""
    parameters, name = key.parameters, EXPANDED_BUFFER[key.parameters.family]
    return PrivateKey(
        parameters,
        None if key.seed is None else join(key.seed),
        None if key.expanded is None else joined(parameters, name, key.expanded),
    )
