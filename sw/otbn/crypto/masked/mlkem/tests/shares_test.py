# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Whole operations under the share checker: shares never meet, and none is left behind."""

import random
import struct

import pytest
from app_host import flip, rows
from masked_cases import Scenario, key_inputs, scenarios
from mlkem_cases import Q, random_case
from observers import path

from otbnsim.dmem import DMEM_BYTES

# These differ from another scenario only in their last steps, or not at all: one set is enough.
SMALLEST_SET_ONLY = ["decaps rejected", "decaps seed refresh", "keygen sideload"]


def fresh_scenarios(k):
    """Those whose outputs come from RND, so that only their sizes are known."""
    case = random_case(k)
    return {
        "keygen fresh": Scenario("OP_KEYGEN", {}, {"dk": case.dk, "seed": case.seed}),
        "encaps fresh": Scenario("OP_ENCAPS", {"ek": case.ek}, {"ss": case.ss}),
    }


CASES = [
    (k, name)
    for k in (2, 3, 4)
    for name in scenarios(2) | fresh_scenarios(2)
    if k == 2 or name not in SMALLEST_SET_ONLY
]


@pytest.mark.parametrize(("k", "name"), CASES)
def test_shares_stay_apart_and_only_outputs_are_left(host, k, name):
    scenario = (scenarios(k) | fresh_scenarios(k))[name]
    checker = scenario.start(host, k)
    assert host.resume(checker) == scenario.status
    assert checker.findings() == []

    sizes = {"dk": {"dk": 384 * k, "z": 32}, "seed": {"seed": 64}, "ss": {"ss": 32}}
    expected = {
        host.symbols[f"{buffer}_s{share}"] + offset: {share}
        for output in scenario.outputs
        for buffer, size in sizes.get(output, {}).items()
        for share in (0, 1)
        for offset in range(0, size, 32)
    }
    left = {address: checker.domains(address, 32) for address in range(0, DMEM_BYTES, 32)}
    assert {address: shares for address, shares in left.items() if shares} == expected
    assert not any(host.machine.dmem.rows[host.symbols["secrets"] // 32 :])

    # rho and t of a key that is made here, and the ciphertext of an encapsulation.
    names, made = scenario.names, scenario.status == "OK"
    key = "KEYGEN" in names or "KEY_SEED" in names or "KEY_SIDELOAD" in names
    vectors = 1 + 16 * k if key else 16 * (k + 1) if "ENCAPS" in names else 0
    assert sum(checker.reveals.values()) == vectors * made


class Values:
    """Collects all that the wide registers ever hold."""

    single_step = True

    def __init__(self):
        self.seen = set()

    def retired(self, machine, block):
        self.seen.update(machine.state.w)


def unmasked_values(host, name):
    """What two runs with different masks have in common, and is a secret or changes with them."""
    case, rng, common = random_case(2), random.Random(name), []
    scenario = scenarios(2)[name]
    # Other secrets with the same public values: only z in key generation, none in encapsulation.
    others = {
        "seed": case.seed[:32] + rng.randbytes(32),
        "dk": random_case(2, 1).dk[:768] + case.dk[768:-32] + rng.randbytes(32),
    }
    changed = {key: others.get(key, value) for key, value in scenario.inputs.items()}
    for inputs in (scenario.inputs, changed):
        runs = [Values(), Values()]
        for values in runs:
            Scenario(scenario.names, inputs, {}).run(host, 2, values)
        common.append(runs[0].seen & runs[1].seen)
    secrets = set(rows(case.seed + case.m + case.ss + case.dk[:768]))
    return common[0] & secrets | {value for value in common[0] ^ common[1] if value >> 64}


@pytest.mark.parametrize("name", ["keygen", "encaps", "decaps", "decaps rejected"])
def test_no_value_depends_on_the_secrets_alone(host, name):
    assert unmasked_values(host, name) == set()


def test_some_do_if_the_masks_are_zero(host, monkeypatch):
    monkeypatch.setattr(host.machine, "zero_masks", True)
    assert unmasked_values(host, "decaps")


class Writes(list):
    """The rows that the RAM is given by `bn.st`, with None for each other write."""

    single_step = True

    def retired(self, machine, block):
        insn, ops = block.steps[0].decoded
        if insn.mnemonic in ("bn.st", "sw"):
            self.append(machine.state.w[ops["wrs"]] if insn.mnemonic == "bn.st" else None)


def noise_pairs(writes, distance):
    """How many writes add up to a vector of noise with the write that is so many later."""
    lanes = [row and struct.unpack("<16H", row.to_bytes(32, "little")) for row in writes]
    pairs = (pair for pair in zip(lanes, lanes[distance:], strict=False) if all(pair))
    return sum(all((a + b) % Q < 16 for a, b in zip(*pair, strict=True)) for pair in pairs)


@pytest.mark.parametrize("name", ["keygen", "encaps"])
def test_the_ram_never_writes_a_share_of_noise_after_its_partner(host, k, name):
    """The conversion writes a mask and a share 1 by turns, which the share checker allows. Partners
    are there to be found, but five writes apart."""
    writes = Writes()
    scenarios(k)[name].run(host, k, writes)
    assert noise_pairs(writes, 1) == 0
    assert noise_pairs(writes, 5) >= 16


def test_decaps_takes_one_path_for_any_ciphertext_and_secret(host, k):
    case, rng = random_case(k), random.Random(k)
    mode, size = host.mode(k, "OP_DECAPS"), len(case.ct)
    valid = path(host, mode, "OK", ct=case.ct, **key_inputs(host, case.dk))
    for ct in (flip(case.ct, 8 * size - 1), rng.randbytes(size)):
        assert path(host, mode, "OK", ct=ct, **key_inputs(host, case.dk)) == valid
    other = rng.randbytes(384 * k) + case.dk[384 * k : -32] + rng.randbytes(32)
    assert path(host, mode, "OK", ct=case.ct, **key_inputs(host, other)) == valid


def test_encaps_takes_one_path_for_any_message(host, k):
    case, mode = random_case(k), host.mode(k, "OP_ENCAPS", "RANDOM_GIVEN")
    paths = [path(host, mode, "OK", ek=case.ek, m=host.split(m)) for m in (case.m, bytes(32))]
    assert paths[0] == paths[1]
