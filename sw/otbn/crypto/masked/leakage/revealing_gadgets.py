# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Experiments on the gadgets that reveal a part of their input. That part is held, and the rest
is at its lowest value or random."""

import random
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gadget_programs as programs
from experiment import KEM_Q, Buffers, Experiment, packed, shares_mod, xor_shares

from otbnsim import Program

_DSA_Q = 8380417


def _built(make: Callable[..., Any], *arguments: str) -> Program:
    with tempfile.TemporaryDirectory() as folder:
        program: Program = make(Path(folder), *arguments).machine.program
    return program


def _as_input(shares: Buffers) -> Buffers:
    return {f"{name}+{programs.IN}": data for name, data in shares.items()}


def compress(d: int) -> Experiment:
    """Encapsulation's: x = p + e varies among the values with one Compress(x), and so does e."""
    inputs: list[list[int]] = [[] for _ in range(1 << d)]
    for x in range(KEM_Q):
        inputs[((x << d) + KEM_Q // 2) // KEM_Q % len(inputs)].append(x)
    choices = [inputs[0], inputs[-1], *random.Random(d).choices(inputs, k=254)]

    def buffers(rng: random.Random, varied: bool) -> Buffers:
        noise = [rng.randrange(5) * varied for _ in choices]
        sums = (rng.choice(each) if varied else each[0] for each in choices)
        product = [x - e for x, e in zip(sums, noise, strict=True)]
        return shares_mod(KEM_Q, "x", product, 16, rng) | shares_mod(KEM_Q, "y", noise, 16, rng)

    program = _built(programs.compression, "compress_and_reveal", f"{d}, 1, 1, 1, 0")
    return Experiment(program, buffers)


def high_bits(m: int) -> Experiment:
    """w0 varies. Where w1 is 0, w lies on either side of q."""
    gamma2 = (_DSA_Q - 1) // (2 * m)

    def buffers(rng: random.Random, varied: bool) -> Buffers:
        w = [
            (2 * (i % m) - 1) * gamma2 + 1 + rng.randrange(2 * gamma2) * varied for i in range(256)
        ]
        return _as_input(shares_mod(_DSA_Q, "x", w, 32, rng))

    code = f"jal x1, dsa_high_bits_{m}"
    return Experiment(_built(programs.dsa_gadget, code, "reveal.inc", "high_bits.s"), buffers)


def expand_s(eta: int) -> Experiment:
    """The candidates vary, each on its side of the bound."""
    bound = {2: 15, 4: 9}[eta]
    sides = [range(bound), range(bound, 16)]
    choices = random.Random(eta).choices(sides, list(map(len, sides)), k=512)

    def buffers(rng: random.Random, varied: bool) -> Buffers:
        candidates = [rng.choice(side) if varied else side[0] for side in choices]
        return _as_input(xor_shares("x", packed(candidates, 4), rng))

    code = programs.candidates_code(bound)
    code += f"la x10, x_s0+{programs.IN}\nclear_read\njal x1, dsa_modulo_5" * (eta == 2)
    return Experiment(_built(programs.dsa_gadget, code, "bounded.s"), buffers)
