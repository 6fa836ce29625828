# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Runs modexp.s, and checks its result."""

import random

from otbnsim import Machine, Observer, Stop

_BITS = 2048


def exponentiate(machine: Machine, exponent_limbs: int, observer: Observer | None = None) -> int:
    """Raise a random number to a power of that many 256-bit limbs. Returns the cycles."""
    rng = random.Random(exponent_limbs)
    modulus = rng.getrandbits(_BITS) | 1 << _BITS - 1 | 1
    base, exponent = rng.randrange(modulus), rng.getrandbits(256 * exponent_limbs)
    numbers = {"base": base, "exponent": exponent, "modulus": modulus}
    for name, value in (numbers | {"r_squared": pow(2, 2 * _BITS, modulus)}).items():
        machine.write(name, value.to_bytes(_BITS // 8, "little"))
    machine.write("inverse", pow(-modulus, -1, 1 << 256).to_bytes(32, "little"))
    machine.write_word("exponent_limbs", exponent_limbs)
    machine.start()
    if machine.run(observer=observer) is not Stop.DONE:
        raise AssertionError(machine.explain())
    if int.from_bytes(machine.read("power", _BITS // 8), "little") != pow(base, exponent, modulus):
        raise AssertionError("the power is wrong")
    return machine.cycles
