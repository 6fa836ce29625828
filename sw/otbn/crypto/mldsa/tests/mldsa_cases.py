# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Keys and signatures from dilithium-py."""

import hashlib
import random
from functools import cache, cached_property

from app_host import sideload_seed
from dilithium_py.ml_dsa import ML_DSA_44, ML_DSA_65, ML_DSA_87

Q = 8380417
REFERENCES = {4: ML_DSA_44, 6: ML_DSA_65, 8: ML_DSA_87}
NAMES = {4: "ML-DSA-44", 6: "ML-DSA-65", 8: "ML-DSA-87"}
SIGN = ("OP_SIGN", "RANDOM_GIVEN")
SOURCES = ["KEY_DEFAULT", "KEY_SEED", "KEY_SIDELOAD"]


class Case:
    """A key pair, and a hedged signature of a short message with a context."""

    def __init__(self, k, seed):
        rng = random.Random(seed)
        self.k, self.seed, self.reference = k, seed, REFERENCES[k]
        self.pk, self.sk = self.reference.key_derive(seed)
        self.rnd, self.ctx, self.msg = rng.randbytes(32), rng.randbytes(7), rng.randbytes(45)
        self.prefix = bytes([0, len(self.ctx)]) + self.ctx

    def sign(self, formatted):
        return self.reference._sign_internal(self.sk, formatted, self.rnd)

    @cached_property
    def sig(self):
        return self.sign(self.prefix + self.msg)

    @property
    def mu(self):
        return hashlib.shake_256(self.sk[64:128] + self.prefix + self.msg).digest(64)

    def message(self, **changes):
        """The inputs that give the message in one chunk."""
        msg, ctx = changes.pop("msg", self.msg), changes.pop("ctx", self.ctx)
        inputs = {"msg": msg, "msg_len": len(msg), "msg_next": 0, "ctx": ctx, "ctx_len": len(ctx)}
        return inputs | changes


@cache
def random_case(k):
    return Case(k, random.Random(k).randbytes(32))


@cache
def sideload_case(k):
    return Case(k, sideload_seed(NAMES[k], 32))


def key_inputs(k, source):
    """The case, and the inputs that give its private key, for one of the KEY_* flags."""
    case = sideload_case(k) if source == "KEY_SIDELOAD" else random_case(k)
    given = {"KEY_DEFAULT": {"sk": case.sk}, "KEY_SEED": {"seed": case.seed}, "KEY_SIDELOAD": {}}
    return case, given[source]
