# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Digests and WOTS+ messages that no search would find: the ends of the trees and of the chains."""

import random

import pytest
from app_host import rows
from slhdsa.lowlevel.addresses import FORSTreeAddress, WOTSHashAddress
from slhdsa.lowlevel.fors import FORS
from slhdsa.lowlevel.hypertree import HyperTree
from slhdsa.lowlevel.wots import WOTS, WOTSParameter
from slhdsa_cases import SETS, case_of, split
from slhdsa_host import Run, signing

from otbnsim import Breakpoint, Stop

# The first leaf of every tree, the last, and two whose paths zigzag.
DIGEST_BYTES = [0x00, 0xFF, 0x55, 0xAA]


def wdr(host, name, offset=0):
    return f"w{host.symbols[name] % 32 + offset}"


def run_to(host, routine):
    assert host.machine.run(observer=Breakpoint(host.machine.program, routine)) is Stop.BREAK


def force_digest(host, digest):
    """Run on to split_digest, with the digest in the sponge, where swap_sponges puts it."""
    run_to(host, "split_digest")
    for row, value in enumerate(rows(digest.ljust(7 * 32, b"\0"))):
        host.machine[wdr(host, "w_sponge", row)] = value
    host.machine["x1"] = host.symbols["split_digest"]
    host.machine.jump("swap_sponges")


@pytest.mark.parametrize("byte", DIGEST_BYTES, ids=hex)
def test_verifying_at_the_ends_of_the_trees(host, standard, byte):
    """Any bytes lead to some root. The package must accept them under that one."""
    p, rng = standard, random.Random(byte)
    digest = bytes([byte]) * p.reference.m
    pk_seed, sig = rng.randbytes(p.n), rng.randbytes(sum(p.part_sizes))
    run = Run(host, p, "OP_VERIFY", pk=pk_seed + bytes(p.n), signature=sig)
    force_digest(host, digest)
    assert run.finish() == "BAD_SIGNATURE"

    md, tree, leaf = p.split_digest(digest)
    _, sig_fors, sig_ht = map(memoryview, split(sig, [*p.part_sizes[:2], len(sig)]))
    address = FORSTreeAddress(0, tree)
    address.keypair = leaf
    pk_fors = FORS(p.reference).publickey_from_sign(sig_fors, md, pk_seed, address)
    root = host.machine[wdr(host, "w_root")].to_bytes(32, "little")[: p.n]
    assert HyperTree(p.reference).verify(pk_fors, sig_ht, pk_seed, tree, leaf, root)


def check_signing(host, case, operation, byte):
    digest = bytes([byte]) * case.params.reference.m
    run = signing(host, case, operation)
    force_digest(host, digest)
    assert run.finish() == "OK"
    assert b"".join(run.parts[1:]) == case.sign_digest(digest)


@pytest.mark.parametrize("byte", DIGEST_BYTES, ids=hex)
@pytest.mark.parametrize("operation", ["OP_SIGN", "OP_SIGN_TWICE"])
def test_signing_at_the_ends_of_the_trees(host, case, operation, byte):
    check_signing(host, case, operation, byte)


def test_signing_with_all_64_bits_of_the_tree_index(host):
    params = SETS["256f"]
    assert params.split_digest(b"\xff" * params.reference.m)[1] == 2**64 - 1
    check_signing(host, case_of(params), "OP_SIGN", 0xFF)


def wots_messages(n):
    """The checksum at both extremes and next to them, chains of 0, 1 and 15 steps in each order,
    and random digits from the ends of their range."""
    rng = random.Random(n)
    yield from (bytes([byte]) * n for byte in bytes.fromhex("00 ff 0f f0 ee ef fe e0 0e de ed 77"))
    yield from (bytes(n - 1) + b"\x01", b"\xff" * (n - 1) + b"\xfe", b"\x0f" + b"\xff" * (n - 1))
    for _ in range(10):
        yield bytes.fromhex("".join(rng.choices("001ddeeff", k=2 * n)))


def test_wots_at_the_ends_of_the_chains(host, case):
    p, machine = case.params, host.machine
    wots = WOTS(WOTSParameter(p.reference), p.reference)
    signed, root, started = (wdr(host, name) for name in ("w_signed", "w_root", "w_sponge"))
    part = host.symbols["part"]
    # Key generation has entered the top tree, and is about to make its first leaf.
    Run(host, p, "OP_KEYGEN", "KEY_SEED", seed=case.seed)
    run_to(host, "xmss_node")
    host.call("wots_pk_gen")
    host.call("swap_sponges")
    public_key = wots.generate_publickey(case.sk_seed, case.pk_seed, WOTSHashAddress(p.d - 1, 0))
    assert machine[started].to_bytes(32, "little")[: p.n] == public_key

    for message in wots_messages(p.n):
        expected = memoryview(bytearray(p.len * p.n))
        wots.sign(message, case.sk_seed, case.pk_seed, WOTSHashAddress(p.d - 1, 0), expected)
        # What lies above a value in its register must not count.
        machine[signed] = machine[root] = int.from_bytes(message.ljust(32, b"\xa5"), "little")
        host.call("wots_sign", x_out=part)
        assert b"".join(host.read(part + 32 * i, p.n) for i in range(p.len)) == expected
        host.call("wots_pk_from_sig", x_in=part)
        host.call("swap_sponges")
        assert machine[started].to_bytes(32, "little")[: p.n] == public_key, message.hex()
