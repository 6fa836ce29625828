# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The two classes of input with which the masked applications are tested for leakage.

All that an operation may reveal must be equal in both classes, or it would show as a leak. So each
experiment varies only some secrets, and ends before the first reveal that depends on them.
"""

import argparse
import os
import random
from collections.abc import Callable, Iterator
from functools import cache, partial
from hashlib import sha3_256
from pathlib import Path
from typing import NamedTuple

from otbn_campaigns.runs import Prepare, begin
from otbnsim import Machine, Program
from otbnsim.compiler import Block

Buffers = dict[str, bytes]

_KEM_Q = 3329
_KEM_SETS = {"ML-KEM-512": (2, 768), "ML-KEM-768": (3, 1088), "ML-KEM-1024": (4, 1568)}  # k, c
_DSA_SETS = {"ML-DSA-44": (4, 4, 2), "ML-DSA-65": (6, 5, 4), "ML-DSA-87": (8, 7, 2)}  # k, l, eta


class Experiment(NamedTuple):
    """`buffers` gives DMEM's inputs, newly shared, for the random class or the fixed one."""

    program: Program
    buffers: Callable[[random.Random, bool], Buffers]
    cycles: int | None = None

    def prepare(self, varied: bool) -> Prepare:
        def write(machine: Machine, rng: random.Random) -> None:
            for name, data in self.buffers(rng, varied).items():
                machine.write(name, data)

        return write


@cache
def _program(variable: str) -> Program:
    (path,) = (each for each in os.environ[variable].split(":") if each.endswith(".elf"))
    return Program.load(Path(path))


def _mode(program: Program, k: int, *names: str) -> Buffers:
    symbols = program.symbols
    word = k << symbols["SET_SHIFT"] | sum(symbols[name] for name in names)
    return {"mode": word.to_bytes(4, "little")}


def _packed(fields: list[int], width: int) -> bytes:
    number = sum(field << width * i for i, field in enumerate(fields))
    return number.to_bytes(len(fields) * width // 8, "little")


def _xor_shares(name: str, secret: bytes, rng: random.Random) -> Buffers:
    mask = rng.randbytes(len(secret))
    masked = bytes(a ^ b for a, b in zip(mask, secret, strict=True))
    return {f"{name}_s0": mask, f"{name}_s1": masked}


def decapsulation(name: str) -> Experiment:
    """The whole operation. In the fixed class s is 0, and so is the message that c decrypts to."""
    program, (k, ciphertext_bytes) = _program("MLKEM_MASKED_ELF"), _KEM_SETS[name]
    public = random.Random(name)
    ek = _packed([public.randrange(_KEM_Q) for _ in range(256 * k)], 12) + public.randbytes(32)
    fixed = _mode(program, k, "OP_DECAPS") | {"ek": ek, "ek_hash": sha3_256(ek).digest()}
    # With v = 0, the fixed class decrypts to 0, whatever u is.
    u_bytes = 352 * k if k == 4 else 320 * k
    fixed["ct"] = public.randbytes(u_bytes).ljust(ciphertext_bytes, b"\0")

    def buffers(rng: random.Random, varied: bool) -> Buffers:
        masks = [rng.randrange(_KEM_Q) for _ in range(256 * k)]
        rest = [rng.randrange(_KEM_Q) if varied else -mask % _KEM_Q for mask in masks]
        z = _xor_shares("z", rng.randbytes(32) if varied else bytes(32), rng)
        return fixed | z | {"dk_s0": _packed(masks, 12), "dk_s1": _packed(rest, 12)}

    return Experiment(program, buffers)


class _NextReveal:
    """Stops a run before the first `reveal` mark that follows a routine's start."""

    single_step = True

    def __init__(self, program: Program, routine: str) -> None:
        self._start, self._begun = program.symbols[routine], False
        self._marks = {s.address for name, s in program.all_symbols if name.startswith("_reveal_")}

    def retired(self, machine: Machine, block: Block) -> bool:
        self._begun |= machine.pc == self._start
        return self._begun and machine.pc in self._marks


def _until_reveal(experiment: Experiment, routine: str) -> Experiment:
    machine = Machine(experiment.program, masked=True)
    begin(machine, experiment.prepare(False), "length")
    machine.run(observer=_NextReveal(experiment.program, routine))
    return experiment._replace(cycles=machine.cycles)


def signing(name: str, secrets: set[str], routine: str) -> Experiment:
    """Signing, up to the first reveal from `routine` on. `secrets` are some of K, s1 and s2; or
    "pairs", the polynomials of s1 whose z has no slot."""
    program, (k, l, eta) = _program("MLDSA_MASKED_ELF"), _DSA_SETS[name]  # noqa: E741
    width = (2 * eta).bit_length()

    def with_message(seed: int) -> Experiment:
        public = random.Random(seed)
        fixed = _mode(program, k, "OP_SIGN", "RANDOM_GIVEN", "MSG_MU") | {
            "sk_public": public.randbytes(96 + 416 * k),
            "msg": public.randbytes(64),
            "msg_len": (64).to_bytes(4, "little"),
            "msg_next": bytes(4),
        }

        def buffers(rng: random.Random, varied: bool) -> Buffers:
            secret = rng.randbytes(32) if varied and "K" in secrets else bytes(32)
            slots = min(l, 9 - k)
            for names, length in (({"s1"}, slots), ({"s1", "pairs"}, l - slots), ({"s2"}, k)):
                choices = range(2 * eta + 1) if varied and names & secrets else [eta]
                secret += _packed(rng.choices(choices, k=256 * length), width)
            return fixed | _xor_shares("sk", secret, rng) | _xor_shares("rnd", bytes(32), rng)

        return _until_reveal(Experiment(program, buffers), routine)

    # Passes that end before the routine would only make the runs longer.
    return min(map(with_message, range(3)), key=lambda each: each.cycles or 0)


def experiments() -> Iterator[tuple[str, Callable[[], Experiment]]]:
    for name in _KEM_SETS:
        yield f"{name} decaps: s and z", partial(decapsulation, name)
    for name in _DSA_SETS:
        yield f"{name} sign: K, to the first w1", partial(signing, name, {"K"}, "sign")
        yield (
            f"{name} sign: s1 and s2, to the first verdict",
            partial(signing, name, {"s1", "s2"}, "check_low_bits"),
        )
        yield f"{name} sign: s1, to z's first verdict", partial(signing, name, {"s1"}, "check_z")
    for name in list(_DSA_SETS)[1:]:
        yield (
            f"{name} sign: s1, to the first verdict on a pair",
            partial(signing, name, {"pairs"}, "multiply_pair"),
        )


def parse_choice(
    parser: argparse.ArgumentParser,
) -> tuple[argparse.Namespace, list[tuple[str, Callable[[], Experiment]]]]:
    """Add the arguments that choose experiments and a seed, and read the command line."""
    parser.add_argument("words", nargs="*", help="only the experiments whose name has them all")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    chosen = [each for each in experiments() if all(word in each[0] for word in args.words)]
    if not chosen:
        parser.error("no experiment has those words")
    return args, chosen
