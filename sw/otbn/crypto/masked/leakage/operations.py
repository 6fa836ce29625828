# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Experiments on the masked applications, from an operation's start."""

import os
import random
from functools import cache
from hashlib import sha3_256
from pathlib import Path

from experiment import KEM_Q, Buffers, Experiment, packed, shares_mod, xor_shares
from kyber_py.ml_kem import ML_KEM_512, ML_KEM_768, ML_KEM_1024

from otbn_campaigns.runs import begin
from otbnsim import Machine, Program
from otbnsim.compiler import Block

KEM_SETS = {"ML-KEM-512": ML_KEM_512, "ML-KEM-768": ML_KEM_768, "ML-KEM-1024": ML_KEM_1024}
DSA_SETS = {"ML-DSA-44": (4, 4, 2), "ML-DSA-65": (6, 5, 4), "ML-DSA-87": (8, 7, 2)}  # k, l, eta


@cache
def _program(variable: str) -> Program:
    (path,) = (each for each in os.environ[variable].split(":") if each.endswith(".elf"))
    return Program.load(Path(path))


def _mode(program: Program, k: int, *names: str) -> Buffers:
    symbols = program.symbols
    word = k << symbols["SET_SHIFT"] | sum(symbols[name] for name in names)
    return {"mode": word.to_bytes(4, "little")}


def decapsulation(name: str) -> Experiment:
    """The whole operation. The fixed class has the key for which c is valid, so the verdict varies
    too. Its s, z and message are 0, and t = e."""
    program, kem, public = _program("MLKEM_MASKED_ELF"), KEM_SETS[name], random.Random(name)
    noise = (kem.R([e % KEM_Q for e in public.choices((-1, 0, 1), k=256)]) for _ in range(kem.k))
    ek = b"".join(e.to_ntt().encode(12) for e in noise) + public.randbytes(32)
    fixed = _mode(program, kem.k, "OP_DECAPS") | {"ek": ek, "ek_hash": sha3_256(ek).digest()}
    _, fixed["ct"] = kem._encaps_internal(ek, bytes(32))

    def buffers(rng: random.Random, varied: bool) -> Buffers:
        s = [rng.randrange(KEM_Q) * varied for _ in range(256 * kem.k)]
        z = rng.randbytes(32) if varied else bytes(32)
        return fixed | shares_mod(KEM_Q, "dk", s, 12, rng) | xor_shares("z", z, rng)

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


def sideloading(name: str) -> Experiment:
    """Key generation from the sideloaded key, up to the reveal of rho."""
    if name in KEM_SETS:
        program, k = _program("MLKEM_MASKED_ELF"), KEM_SETS[name].k
    else:
        program, k = _program("MLDSA_MASKED_ELF"), DSA_SETS[name][0]
    mode = _mode(program, k, "OP_KEYGEN", "KEY_SIDELOAD")
    return _until_reveal(Experiment(program, lambda *_: mode), "masked_sideload_start")


def signing(name: str, secrets: set[str], routine: str) -> Experiment:
    """Signing, up to the first reveal from `routine` on. `secrets` are some of K, s1 and s2; or
    "pairs", the polynomials of s1 whose z has no slot."""
    program, (k, l, eta) = _program("MLDSA_MASKED_ELF"), DSA_SETS[name]  # noqa: E741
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
                secret += packed(rng.choices(choices, k=256 * length), width)
            return fixed | xor_shares("sk", secret, rng) | xor_shares("rnd", bytes(32), rng)

        return _until_reveal(Experiment(program, buffers), routine)

    # Passes that end before the routine would only make the runs longer.
    return min(map(with_message, range(3)), key=lambda each: each.cycles or 0)
