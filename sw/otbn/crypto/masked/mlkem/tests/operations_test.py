# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Every mode against kyber-py, under random sharings, and the cycles that it takes."""

import random

import pytest
from app_host import elf_paths, flip
from masked_cases import Scenario, fields, key_inputs, output, packed, scenarios
from mlkem_cases import REFERENCES, Q, random_case, with_field

from otbn_tools.checks.call_stack import check_call_stack
from otbn_tools.checks.code import Code
from otbn_tools.checks.findings import Findings
from otbn_tools.checks.loops import check_loops
from otbnsim import ErrBits, Machine

# The most cycles of key generation, encapsulation and decapsulation: about 2% above what they take.
CYCLES = {2: (6_000, 6_500, 8_800), 3: (6_700, 8_150, 11_200), 4: (9_250, 10_900, 14_700)}


@pytest.mark.parametrize("name", scenarios(2))
def test_scenario(host, k, name):
    scenarios(k)[name].run(host, k)
    host.fill_with_garbage()
    scenarios(k, 1)[name].run(host, k)


def test_cycles(host, k):
    for name, limit in zip(["keygen", "encaps", "decaps"], CYCLES[k], strict=True):
        scenarios(k)[name].run(host, k)
        assert host.machine.cycles <= limit, name


def test_fresh_key_and_message(host, k):
    case = random_case(k)
    assert host.run(k, "OP_KEYGEN") == "OK"
    seed = host.join("seed", 64)
    ek, dk = REFERENCES[k].key_derive(seed)
    assert output(host, "dk", len(dk)) == dk
    assert host.run(k, "OP_ENCAPS", ek=ek) == "OK"
    ct = host.read("ct", len(case.ct))
    assert REFERENCES[k].decaps(dk, ct) == host.join("ss", 32)

    assert host.run(k, "OP_ENCAPS", ek=ek) == "OK"
    assert host.read("ct", len(ct)) != ct
    assert host.run(k, "OP_KEYGEN") == "OK"
    assert host.join("seed", 64) != seed


def test_damage_in_any_row_of_a_ciphertext_is_rejected(host, k):
    case, rng = random_case(k), random.Random(k)
    key = key_inputs(host, case.dk)
    for row in range(len(case.ct) // 32):
        ct = flip(case.ct, 256 * row + rng.randrange(256))
        assert host.run(k, "OP_DECAPS", ct=ct, **key) == "OK"
        assert host.join("ss", 32) == case.reference._J(case.dk[-32:] + ct)


def test_fields_of_a_share_count_mod_q(host, k):
    case = random_case(k)
    key = key_inputs(host, case.dk)
    key["dk"] = tuple(packed([x + Q * (x + Q < 4096) for x in fields(s)]) for s in key["dk"])
    assert host.run(k, "OP_DECAPS", "KEY_REFRESH", ct=case.ct, **key) == "OK"
    assert host.join("ss", 32) == case.ss
    assert output(host, "dk", len(case.dk)) == case.dk


def test_refresh_changes_every_row_and_the_key_still_works(host, k):
    case = random_case(k)
    given = key_inputs(host, case.dk) | {"seed": host.split(case.seed)}
    for source, names in [("KEY_DEFAULT", ["dk", "z"]), ("KEY_SEED", ["seed"])]:
        assert host.run(k, "OP_DECAPS", source, "KEY_REFRESH", ct=case.ct, **given) == "OK"
        for name in names:
            for old, new in zip(given[name], host.shares(name, len(given[name][0])), strict=True):
                assert all(old[i : i + 32] != new[i : i + 32] for i in range(0, len(old), 32))
        assert host.run(k, "OP_DECAPS", source, ct=case.ct) == "OK"
        assert host.join("ss", 32) == case.ss


def test_key_checks_see_both_ends(host, k):
    case = random_case(k)
    for ek in (with_field(case.ek, 0, 0xFFF), with_field(case.ek, 256 * k - 1, Q)):
        Scenario("OP_ENCAPS", {"ek": ek}, {}, "BAD_KEY").run(host, k)
    for byte in (384 * k, 768 * k + 31, 768 * k + 32, 768 * k + 63):
        inputs = {"dk": flip(case.dk, 8 * byte), "ct": case.ct}
        Scenario("OP_DECAPS", inputs, {}, "BAD_KEY").run(host, k)


@pytest.mark.parametrize(
    ("number", "names"),
    [
        (1, "OP_KEYGEN"),
        (5, "OP_DECAPS"),
        (3, "OP_VERIFY"),
        (3, "OP_KEYGEN KEY_MASK"),
        (3, "OP_KEYGEN KEY_SEED KEY_REFRESH"),
        (3, "OP_ENCAPS KEY_REFRESH"),
        (3, "OP_ENCAPS KEY_SEED"),
        (3, "OP_DECAPS KEY_SIDELOAD KEY_REFRESH"),
        (3, "OP_DECAPS KEY_MASK KEY_REFRESH"),
        (3, "OP_DECAPS RANDOM_GIVEN"),
        (3, "OP_CHECK_PRIVATE KEY_REFRESH"),
    ],
)
def test_bad_mode(host, number, names):
    assert host.run(number, *names.split()) == "BAD_MODE"


def test_another_core_stops_at_once(host):
    machine = Machine(host.machine.program)
    machine.run()
    assert (machine.err_bits, machine.insn_cnt) == (ErrBits.ILLEGAL_INSN, 0)


def test_loops_and_calls_are_well_formed():
    code = Code(*elf_paths("APPLICATION_ELF"))
    assert check_loops(code) == check_call_stack(code) == Findings()
