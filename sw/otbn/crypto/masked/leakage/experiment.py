# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Two classes of input to a masked program, whose leakage is compared.

All that the program may reveal must be equal in both classes, or it would show as a leak. So an
experiment varies only some secrets, and ends before the first reveal that depends on them.
"""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from otbn_campaigns.runs import Prepare
from otbnsim import Machine, Program

Buffers = dict[str, bytes]

KEM_Q = 3329
_KEY_BITS = 384


class Experiment(NamedTuple):
    """`buffers` gives DMEM's inputs, newly shared, for the random class or the fixed one."""

    program: Program
    buffers: Callable[[random.Random, bool], Buffers]
    cycles: int | None = None

    def prepare(self, varied: bool) -> Prepare:
        def write(machine: Machine, rng: random.Random) -> None:
            for name, data in self.buffers(rng, varied).items():
                machine.write(name, data)
            machine.keys = sideload_shares(rng, varied)

        return write


def sideload_shares(rng: random.Random, varied: bool) -> tuple[int, int]:
    """The sideloaded key is a secret of every experiment."""
    mask = rng.getrandbits(_KEY_BITS)
    return mask, rng.getrandbits(_KEY_BITS) if varied else mask


def packed(fields: Sequence[int], width: int) -> bytes:
    number = sum(field << width * i for i, field in enumerate(fields))
    return number.to_bytes(len(fields) * width // 8, "little")


def xor_shares(name: str, secret: bytes, rng: random.Random) -> Buffers:
    mask = rng.randbytes(len(secret))
    masked = bytes(a ^ b for a, b in zip(mask, secret, strict=True))
    return {f"{name}_s0": mask, f"{name}_s1": masked}


def shares_mod(q: int, name: str, values: Sequence[int], width: int, rng: random.Random) -> Buffers:
    masks = [rng.randrange(q) for _ in values]
    rest = [(value - mask) % q for value, mask in zip(values, masks, strict=True)]
    return {f"{name}_s0": packed(masks, width), f"{name}_s1": packed(rest, width)}
