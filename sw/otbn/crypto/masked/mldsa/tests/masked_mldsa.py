# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Keys in shares, and cases that sign in few passes."""

import random
from functools import cache

from masked_host import MaskedHost
from mldsa_cases import SIGN, Case, key_inputs

SECRET_BYTES = {4: 800, 6: 1440, 8: 1472}


def parts(case):
    """The secret and the public part of the private key."""
    sk, end = case.sk, 96 + SECRET_BYTES[case.k]
    return sk[32:64] + sk[128:end], sk[:32] + sk[64:128] + sk[end:]


def passes(case):
    """How many passes the reference takes to sign."""
    expand, nonces = case.reference._expand_mask_vector, []
    case.reference._expand_mask_vector = lambda seed, n: nonces.append(n) or expand(seed, n)
    try:
        assert case.sig
    finally:
        del case.reference._expand_mask_vector
    return len(nonces)


@cache
def quick_case(k, source="KEY_DEFAULT", count=1):
    """A case with the key of `source`, whose signature takes `count` passes."""
    rng = random.Random(k)
    while True:
        case = Case(k, key_inputs(k, source)[0].seed)
        case.rnd = rng.randbytes(32)
        if passes(case) == count:
            return case


class SigningHost(MaskedHost):
    def key(self, case, source):
        """The inputs that give the case's private key, newly shared."""
        secret, public = parts(case)
        return {
            "KEY_DEFAULT": {"sk": self.split(secret), "sk_public": public},
            "KEY_SEED": {"seed": self.split(case.seed)},
            "KEY_SIDELOAD": {},
        }[source]

    def signing(self, case, source="KEY_DEFAULT", **changes):
        """All the inputs of OP_SIGN with RANDOM_GIVEN."""
        return {"rnd": self.split(case.rnd), **self.key(case, source), **case.message(**changes)}

    def sign(self, case, *names, source="KEY_DEFAULT", **changes):
        return self.run(case.k, *SIGN, source, *names, **self.signing(case, source, **changes))

    def holds_key(self, case):
        secret, public = parts(case)
        return self.join("sk", len(secret)) == secret and self.holds(pk=case.pk, sk_public=public)

    def checked(self, k, *names, **inputs):
        """Start a run, and give its ShareChecker."""
        stored = [name for name in ("sk", "seed") if name in inputs]
        chosen = [name for name in ("msg", "ctx") if name in inputs]
        return self.start_checked(self.mode(k, *names), stored, chosen, **inputs)


class Calls:
    """An observer that lists the arrivals at some routines."""

    single_step = False

    def __init__(self, host, *names):
        self.names, self.seen = {host.symbols[name]: name for name in names}, []

    def retired(self, machine, block):
        self.seen += [self.names[step.pc] for step in block.steps if step.pc in self.names]


def reveals_in_order(host, case):
    """Whether signing reveals r only after all k + l checks, and z only in the accepted pass."""
    checks = ["dsa_all_set"] * (case.k + case.reference.l) + ["reveal_r"] + ["too_many_hints"] * 2
    host.start(host.mode(case.k, *SIGN), **host.signing(case))
    calls = Calls(host, "commit", *checks, "reveal_slot", "dsa_begin_reveal")
    assert host.resume(calls) == "OK"
    assert host.holds(sig=case.sig)
    *rejected, accepted = (steps.split() for steps in " ".join(calls.seen).split("commit")[1:])
    slots = min(case.reference.l, 9 - case.k)
    reveals = ["reveal_slot"] * slots + ["dsa_begin_reveal"] * (case.reference.l - slots)
    return accepted == checks + reveals and all(steps == checks[: len(steps)] for steps in rejected)
