# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The host's side of a masked application on the simulator, under the share checker."""

import random
from pathlib import Path

from app_host import SHARES, Host

from otbn_tools.build import build_elf
from otbnsim import Machine, ShareChecker

CRYPTO = Path(__file__).parents[2]

# What a program of `snippet` starts with.
PRELUDE = [
    "abi.inc",
    "masked/common/shares.inc",
    "common/buffers.inc",
    "common/constants.inc",
    "common/public.inc",
    "common/twice.inc",
    "common/unroll.inc",
    "masked/common/sponge.inc",
]


def xor(a, b):
    return bytes(x ^ y for x, y in zip(a, b, strict=True))


def split(secret, rng):
    """Two random XOR shares."""
    mask = rng.randbytes(len(secret))
    return mask, xor(secret, mask)


class Joined(list):
    """An observer that collects the results of the `.join` operations."""

    single_step = True

    def __init__(self):
        self._open = []

    def retired(self, machine, block):
        insn, ops = block.steps[0].decoded
        if "joined" in ops:
            self._open.append(ops["joined"])
        elif insn.mnemonic == "sec.get" and ops["share"] and self._open.pop(0):
            self.append(machine.state.w[ops["wrd"]])


class MaskedHost(Host):
    """An input that is a pair of byte strings goes to NAME_s0 and NAME_s1.

    Each run has new masks, which follow from `rng`.
    """

    def __init__(self, elf):
        super().__init__(elf)
        self.machine = Machine(self.machine.program, masked=True)
        self.machine.keys = SHARES
        self.rng = random.Random(0)

    def split(self, secret):
        return split(secret, self.rng)

    def shares(self, name, size):
        return self.read(f"{name}_s0", size), self.read(f"{name}_s1", size)

    def join(self, name, size):
        return xor(*self.shares(name, size))

    def write(self, **inputs):
        for name, value in inputs.items():
            if isinstance(value, tuple):
                super().write(**{f"{name}_s{i}": share for i, share in enumerate(value)})
            else:
                super().write(**{name: value})

    def start(self, mode, **inputs):
        super().start(mode, **inputs)
        self.machine.reseed(self.rng.getrandbits(64))

    def start_checked(self, mode, stored=(), chosen=(), **inputs):
        """Start a run, and give a ShareChecker to which each pair among the inputs is a secret.

        `stored` names the secrets that the host keeps, and `chosen` the inputs that they must not
        meet before a refresh.
        """
        self.start(mode, **inputs)
        pairs = {name: value for name, value in inputs.items() if isinstance(value, tuple)}
        return ShareChecker(
            self.machine.program,
            shares=[(f"{name}_s0", f"{name}_s1", len(s0)) for name, (s0, _) in pairs.items()],
            stored=[f"{name}_s{i}" for name in stored for i in (0, 1)],
            inputs=[(name, len(inputs[name])) for name in chosen],
        )

    def joined_fields(self, width, **inputs):
        """Run, and give all the values that a field of so many bits has in a `.join`'s result."""
        self.start(0, **inputs)
        joined = Joined()
        assert self.resume(joined) == "OK"
        return {row >> bit & (1 << width) - 1 for row in joined for bit in range(0, 256, width)}

    def run_checked(self, mode=0, **inputs):
        """Run to the end with no breach of the rules, and return the status."""
        checker = self.start_checked(mode, **inputs)
        status = self.resume(checker)
        assert checker.findings() == []
        return status


def snippet(folder, code, includes=(), **secrets):
    """A MaskedHost for a program that runs `code` and ends with STATUS_OK.

    `includes` are paths below sw/otbn/crypto. Each keyword declares the host's shares of a secret
    with that many bytes.
    """
    lines = [f'.include "{name}"' for name in (*PRELUDE, *includes)]
    lines += ["host_memory", "host_word mode", "host_word status"]
    lines += [f"host_shares {name}, {size}" for name, size in secrets.items()]
    lines += [".section .text.start", "mk.init", code]
    lines += ["la x5, status", "li x6, STATUS_OK", "sw x6, 0(x5)", "ecall", ""]
    source, elf = folder / "snippet.s", folder / "snippet.elf"
    source.write_text("\n".join(lines))
    build_elf([source], elf, includes=[CRYPTO])
    return MaskedHost(elf)
