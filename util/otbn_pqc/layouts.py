# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""How the masked applications' secrets are laid out as byte strings, and which buffers they fill.

Where an unmasked application has one buffer, such as `seed`, a masked one has several. A request
keeps the unmasked name, and gives the parts one after the other, as the C library takes them.
A buffer that has several parts holds them in their order.
"""

import io
from collections.abc import Mapping
from typing import NamedTuple

from otbn_pqc.errors import InputError
from otbn_pqc.parameters import SECRET_SIZE, Family, ParameterSet

NOT_MASKED = "SLH-DSA is not masked, so it does not resist power analysis"

_TR_SIZE = 64
_T0_SIZE = 416
_S_SIZES = {4: 96, 6: 128, 8: 96}  # of a polynomial of s1 or s2, for each k


class Part(NamedTuple):
    buffer: str
    size: int


def is_share(buffer: str) -> bool:
    return buffer.endswith(("_s0", "_s1"))


def check_maskable(parameters: ParameterSet) -> None:
    if parameters.family is Family.SLH_DSA:
        raise InputError(NOT_MASKED)


def _shares(name: str, size: int) -> list[Part]:
    return [Part(f"{name}_s0", size), Part(f"{name}_s1", size)]


def parts(parameters: ParameterSet, name: str) -> list[Part]:
    """Return the parts of the secret that has this name, or none if it is public."""
    if name == "seed":
        return _shares(name, parameters.seed_size)
    if name in ("m", "rnd", "ss"):
        return _shares(name, SECRET_SIZE)
    if name == "dk":
        return [
            *_shares(name, parameters.public_size - SECRET_SIZE),
            Part("ek", parameters.public_size),
            Part("ek_hash", SECRET_SIZE),
            *_shares("z", SECRET_SIZE),
        ]
    if name == "sk":
        t0 = _T0_SIZE * parameters.k
        s2 = _S_SIZES[parameters.k] * parameters.k
        return [
            Part("sk_public", SECRET_SIZE),  # rho
            *_shares(name, SECRET_SIZE),  # K
            Part("sk_public", _TR_SIZE),
            *_shares(name, parameters.expanded_size - 2 * SECRET_SIZE - _TR_SIZE - s2 - t0),  # s1
            *_shares(name, s2),
            Part("sk_public", t0),
        ]
    return []


def masked_size(parameters: ParameterSet, name: str) -> int:
    return sum(part.size for part in parts(parameters, name))


def cut(parameters: ParameterSet, name: str, data: bytes) -> dict[str, bytes]:
    """Return what each buffer gets of an input."""
    pieces: dict[str, bytes] = {}
    stream = io.BytesIO(data)
    for buffer, size in parts(parameters, name) or [Part(name, len(data))]:
        pieces[buffer] = pieces.get(buffer, b"") + stream.read(size)
    return pieces


def paste(parameters: ParameterSet, name: str, pieces: Mapping[str, bytes]) -> bytes:
    """The inverse of `cut`."""
    streams = {buffer: io.BytesIO(data) for buffer, data in pieces.items()}
    order = parts(parameters, name) or [Part(name, -1)]
    return b"".join(streams[buffer].read(size) for buffer, size in order)
