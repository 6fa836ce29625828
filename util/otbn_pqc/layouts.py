# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""How the masked applications' secrets are laid out as byte strings, and which buffers they fill.

Where an unmasked application has one buffer, such as `seed`, a masked one has several. A request
keeps the unmasked name, and gives the parts one after the other, as the C library takes them.
"""

from typing import NamedTuple

from otbn_pqc.errors import InputError
from otbn_pqc.parameters import SECRET_SIZE, Family, ParameterSet

NOT_MASKED = "SLH-DSA is not masked, so it does not resist power analysis"

_TR_SIZE = 64
_T0_SIZE = 416


class Part(NamedTuple):
    buffer: str
    size: int

    @property
    def is_share(self) -> bool:
        return self.buffer.endswith(("_s0", "_s1"))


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
        public = SECRET_SIZE + _TR_SIZE + _T0_SIZE * parameters.k
        return [*_shares(name, parameters.expanded_size - public), Part("sk_public", public)]
    return []


def masked_size(parameters: ParameterSet, name: str) -> int:
    return sum(part.size for part in parts(parameters, name))


def cut(parameters: ParameterSet, name: str, data: bytes) -> dict[str, bytes]:
    """Return what each buffer gets of an input."""
    pieces, start = {}, 0
    for buffer, size in parts(parameters, name) or [Part(name, len(data))]:
        pieces[buffer] = data[start : start + size]
        start += size
    return pieces
