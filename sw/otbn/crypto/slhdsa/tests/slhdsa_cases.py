# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Parameter sets, with keys and signatures from the package slh-dsa."""

import random
from dataclasses import dataclass
from functools import cache, cached_property

from app_host import sideload_seed
from slhdsa.lowlevel import parameters
from slhdsa.lowlevel.addresses import Address, FORSTreeAddress
from slhdsa.lowlevel.fors import FORS
from slhdsa.lowlevel.hypertree import HyperTree
from slhdsa.lowlevel.xmss import XMSS

SIGN = ("OP_SIGN", "RANDOM_GIVEN")
SOURCES = ["KEY_DEFAULT", "KEY_SEED", "KEY_SIDELOAD"]


@dataclass(frozen=True)
class Set:
    """One of the standard's sets or, for speed, a small one that takes its place in the image."""

    name: str
    number: int
    n: int
    d: int
    hp: int
    a: int
    k: int

    def __str__(self):
        return self.name if self in SETS.values() else f"small-{self.n}"

    @property
    def len(self):
        return 2 * self.n + 3

    @property
    def field_bits(self):
        """Those of the digest: md, idx_tree and idx_leaf."""
        return self.k * self.a, (self.d - 1) * self.hp, self.hp

    @property
    def part_sizes(self):
        values = [1, self.k * (self.a + 1), *[self.len + self.hp] * self.d]
        return [self.n * count for count in values]

    def split_digest(self, digest):
        md, tree, leaf = split(digest, [-(-bits // 8) for bits in self.field_bits])
        trees, leaves = (2**bits for bits in self.field_bits[1:])
        return md, int.from_bytes(tree, "big") % trees, int.from_bytes(leaf, "big") % leaves

    @cached_property
    def reference(self):
        m = sum(-(-bits // 8) for bits in self.field_bits)
        shape = self.n, self.d * self.hp, self.d, self.hp, self.a, self.k
        return parameters.ShakeParameter(self.number, *shape, 4, m)


def _standard(name):
    p = getattr(parameters, f"shake_{name}")
    return Set(name, p.oid_no, p.n, p.d, p.h_m, p.a, p.k)


SETS = {name: _standard(name) for name in ["128s", "128f", "192s", "192f", "256s", "256f"]}
FAST = [SETS["128f"], SETS["192f"], SETS["256f"]]
SMALL = [
    Set("128f", 27, n=16, d=3, hp=2, a=3, k=5),
    Set("192f", 29, n=24, d=2, hp=2, a=2, k=3),
    Set("256f", 31, n=32, d=2, hp=1, a=4, k=2),
]


class Key:
    def __init__(self, params, seed):
        n = params.n
        self.params, self.seed = params, seed
        self.sk_seed, self.sk_prf, self.pk_seed = seed[:n], seed[n : 2 * n], seed[2 * n :]
        top = Address(params.d - 1, 0)
        self.pk_root = XMSS(params.reference).node(self.sk_seed, 0, params.hp, self.pk_seed, top)
        self.pk, self.sk = self.pk_seed + self.pk_root, seed + self.pk_root

    def inputs(self, source):
        """What the host writes for one of the KEY_* flags."""
        return {"KEY_DEFAULT": {"sk": self.sk}, "KEY_SEED": {"seed": self.seed}}.get(source, {})

    def sign(self, formatted, opt_rand):
        """slh_sign_internal. The package's own takes no opt_rand."""
        reference = self.params.reference
        r = reference.PRFmsg(self.sk_prf, opt_rand, formatted)
        return r + self.sign_digest(reference.Hmsg(r, self.pk_seed, self.pk_root, formatted))

    def sign_digest(self, digest):
        """All that follows R."""
        p, seeds = self.params, (self.sk_seed, self.pk_seed)
        md, tree, leaf = p.split_digest(digest)
        fors, address = FORS(p.reference), FORSTreeAddress(0, tree)
        address.keypair = leaf
        sig_fors = memoryview(bytearray(p.part_sizes[1]))
        sig_ht = memoryview(bytearray(sum(p.part_sizes[2:])))
        fors.sign(md, *seeds, address, sig_fors)
        pk_fors = fors.publickey_from_sign(sig_fors, md, self.pk_seed, address)
        HyperTree(p.reference).sign(pk_fors, *seeds, tree, leaf, sig_ht)
        return bytes(sig_fors) + bytes(sig_ht)


class Case(Key):
    """A key pair, and a hedged signature of a short message with a context."""

    def __init__(self, params, seed):
        super().__init__(params, seed)
        rng = random.Random(seed)
        self.rnd, self.ctx, self.msg = rng.randbytes(params.n), rng.randbytes(7), rng.randbytes(45)

    @cached_property
    def sig(self):
        return self.sign(pure(self.msg, self.ctx), self.rnd)


def pure(msg, ctx=b""):
    """M' of Algorithm 22."""
    return bytes([0, len(ctx)]) + ctx + msg


def split(data, sizes):
    pieces = []
    for size in sizes:
        pieces.append(data[:size])
        data = data[size:]
    return pieces


@cache
def case_of(params, source="KEY_DEFAULT"):
    size = 3 * params.n
    if source == "KEY_SIDELOAD":
        return Case(params, sideload_seed(f"SLH-DSA-SHAKE-{params.name}", size))
    return Case(params, random.Random(params.number).randbytes(size))
