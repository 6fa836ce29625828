# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Drives modinv.s."""

import math
import random

from otbnsim import Machine, Observer, Stop

_BYTES = 128


def invert(machine: Machine, count: int, observer: Observer | None = None) -> int:
    """Invert so many random numbers. Returns the cycles."""
    rng, cycles = random.Random(count), 0
    for _ in range(count):
        modulus = rng.getrandbits(8 * _BYTES - 1) | 1
        while math.gcd(a := rng.randrange(modulus), modulus) != 1:
            pass
        for name, value in {"a": a, "b": modulus, "u": 1, "v": 0, "modulus": modulus}.items():
            machine.write(name, value.to_bytes(_BYTES, "little"))
        machine.start()
        if machine.run(observer=observer) is not Stop.DONE:
            raise AssertionError(machine.explain())
        if int.from_bytes(machine.read("v", _BYTES), "little") != pow(a, -1, modulus):
            raise AssertionError("the inverse is wrong")
        cycles += machine.cycles
    return cycles
