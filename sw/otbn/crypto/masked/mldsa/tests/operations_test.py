# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Every mode against dilithium-py, under random sharings, and each refusal."""

import hashlib
import itertools

import pytest
from app_host import rows
from masked_mldsa import Calls, parts, quick_case
from mldsa_cases import NAMES, SIGN, SOURCES, Case, key_inputs, random_case, sideload_case

from otbn_tools.registers import ErrBits
from otbnsim import Machine, Stop

SHA2_256_OID = bytes.fromhex("0609608648016503040201")


def run_with_rnd(host, secret, mode, **inputs):
    """Run with an RND from which OTBN draws this secret: its shares, around a dropped value."""
    share0, share1 = host.split(secret)
    host.start(mode, **inputs)
    host.machine.rnd = iter(rows(share0 + bytes(range(32)) + share1))
    return host.resume()


def test_keygen_from_a_seed(host, k):
    case = random_case(k)
    assert host.run(k, "OP_KEYGEN", "KEY_SEED", seed=host.split(case.seed)) == "OK"
    assert host.holds_key(case)


def test_keygen_from_rnd_returns_the_seed(host, k):
    case = random_case(k)
    assert run_with_rnd(host, case.seed, host.mode(k, "OP_KEYGEN")) == "OK"
    assert host.holds_key(case)
    assert host.join("seed", 32) == case.seed


def test_sideloaded_key_pair_is_the_unmasked_one(host, k):
    assert host.run(k, "OP_KEYGEN", "KEY_SIDELOAD") == "OK"
    assert host.holds(pk=sideload_case(k).pk)


def needs_third_block(seed):
    """Whether ML-DSA-65's ExpandS keeps too few of some polynomial's first 512 candidates."""
    rho_prime = hashlib.shake_256(seed + b"\6\5").digest(96)[32:]
    streams = (hashlib.shake_256(rho_prime + bytes([n, 0])).digest(256) for n in range(11))
    return any(sum((b & 15 < 9) + (b >> 4 < 9) for b in stream) < 256 for stream in streams)


def test_keygen_that_discards_many_candidates(host):
    seeds = (n.to_bytes(32, "little") for n in itertools.count())
    case = Case(6, next(filter(needs_third_block, seeds)))
    checker = host.checked(6, "OP_KEYGEN", "KEY_SEED", seed=host.split(case.seed))
    assert host.resume(checker) == "OK"
    assert host.holds_key(case)
    assert checker.findings() == []


@pytest.mark.parametrize("source", SOURCES)
def test_sign(host, k, source):
    case = key_inputs(k, source)[0]
    assert host.sign(case, source=source) == "OK"
    assert host.holds(sig=case.sig)


def test_sign_with_rnd(host):
    case = quick_case(4)
    inputs = host.key(case, "KEY_DEFAULT") | case.message()
    assert run_with_rnd(host, case.rnd, host.mode(4, "OP_SIGN"), **inputs) == "OK"
    assert host.holds(sig=case.sig)


def test_passes_that_fail_after_r_is_revealed(host):
    """With half of t0 at its bounds, the hints reject many passes that get so far."""
    case = Case(4, bytes(32))
    signs = hashlib.shake_128(b"t0").digest(256)
    t0 = sum(8191 * (byte & 1) << 13 * i for i, byte in enumerate(signs))
    case.sk, case.rnd = case.sk[:-832] + 2 * t0.to_bytes(416, "little"), bytes(32)
    host.start(host.mode(4, *SIGN), **host.signing(case))
    calls = Calls(host, "reveal_r")
    assert host.resume(calls) == "OK"
    assert host.holds(sig=case.sig)
    assert len(calls.seen) > 1


@pytest.mark.parametrize(("source", "name"), [("KEY_DEFAULT", "sk"), ("KEY_SEED", "seed")])
def test_refreshed_shares_are_new_and_of_the_same_key(host, k, source, name):
    case = quick_case(k, source)
    secret = {"sk": parts(case)[0], "seed": case.seed}[name]
    inputs = host.signing(case, source)
    assert host.run(k, *SIGN, source, "KEY_REFRESH", **inputs) == "OK"
    assert host.holds(sig=case.sig)
    assert host.join(name, len(secret)) == secret
    assert not set(rows(b"".join(host.shares(name, len(secret))))) & set(
        rows(b"".join(inputs[name]))
    )


def test_nothing_depends_on_what_dmem_held(host, k):
    case = quick_case(k)
    host.fill_with_garbage()
    assert host.run(k, "OP_KEYGEN", "KEY_SEED", seed=host.split(case.seed)) == "OK"
    assert host.holds_key(case)
    host.fill_with_garbage()
    assert host.sign(case) == "OK"
    assert host.holds(sig=case.sig)
    image = host.machine.program.dmem
    assert host.read(0, len(image)) == image


def test_internal_and_external_mu_forms(host):
    case = quick_case(4)
    for form, msg in (("MSG_INTERNAL", case.prefix + case.msg), ("MSG_MU", case.mu)):
        assert host.sign(case, form, msg=msg) == "OK"
        assert host.holds(sig=case.sig)


def test_prehash(host):
    case, digest = random_case(4), bytes(range(32))
    mode = host.mode(4, *SIGN, "MSG_PREHASH") | 1 << host.symbols["HASH_SHIFT"]
    host.start(mode, **host.signing(case, msg=digest))
    assert host.resume() == "OK"
    assert host.holds(sig=case.sign(b"\1" + case.prefix[1:] + SHA2_256_OID + digest))
    host.start(mode, **host.signing(case, msg=digest[1:]))
    assert host.resume() == "BAD_LENGTH"


@pytest.mark.parametrize("source", SOURCES)
def test_streamed_message_whatever_the_host_writes_in_a_pause(host, k, source):
    case = quick_case(k, source)
    host.start(host.mode(k, *SIGN, source), **host.signing(case, source))
    for chunk in (case.msg[:1], b"", case.msg[1:]):
        assert host.send(chunk, "NEXT_MORE") == "PAUSED"
        start = host.symbols["mode"]
        host.machine.write(start, host.rng.randbytes(0x4000 - start))
    assert host.send(b"") == "OK"
    assert host.holds(sig=case.sig)


def test_every_other_mode_is_refused_before_any_input_is_read(host):
    forms = [host.mode(0, form) for form in ("MSG_PURE", "MSG_INTERNAL", "MSG_MU")]
    forms += [host.mode(0, "MSG_PREHASH") | n << host.symbols["HASH_SHIFT"] for n in range(1, 13)]
    sources = [host.mode(0, source) for source in SOURCES]
    keys = sources + [source | host.symbols["KEY_REFRESH"] for source in sources[:2]]
    signing = itertools.product(keys, [0, host.symbols["RANDOM_GIVEN"]], forms)
    options = {"OP_KEYGEN": sources, "OP_SIGN": list(map(sum, signing))}
    valid = {host.mode(k, op) | each for k in NAMES for op in options for each in options[op]}
    for mode in sorted({mode ^ 1 << bit for mode in valid for bit in range(32)} - valid):
        host.write(mode=mode, status=0)
        host.machine.start()
        while host.machine.pc != host.symbols["bad_mode"]:
            assert host.machine.step() is None
            assert host.machine.cycles < 200, hex(mode)


def test_another_core_stops_at_the_first_instruction(host):
    machine = Machine(host.machine.program)
    machine.start()
    assert (machine.run(), machine.err_bits, machine.insn_cnt) == (
        Stop.FAULT,
        ErrBits.ILLEGAL_INSN,
        0,
    )
