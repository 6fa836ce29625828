# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""A sample of the fault campaign, and checks that it can see a failure."""

from dataclasses import replace

import pytest
from campaign import Outcome, Run, Target, campaign, report
from locations import LOCATIONS
from workloads import workloads

from otbn_pqc.abi import Status


@pytest.fixture(scope="module")
def targets():
    return [Target(workload) for workload in workloads()]


def test_a_sample_finds_no_failure(targets):
    runs = list(campaign(targets, 6 * len(LOCATIONS), seed=1))
    print(report(targets, runs))
    assert not [run for run in runs if run.is_failure]
    assert {Outcome.DETECTED, Outcome.HARMLESS} <= {run.outcome for run in runs}


def test_every_location_has_registers_that_hold_a_flip(targets):
    target = targets[0]
    for location, registers in target.registers.items():
        assert registers, location.name
        for register in registers:
            target.host.flip(register, register.bits - 1)


def test_two_flips_of_one_bit_are_harmless_from_any_checkpoint(targets, monkeypatch):
    target = targets[0]
    flip = target.host.flip
    monkeypatch.setattr(target.host, "flip", lambda *where: (flip(*where), flip(*where)))
    (pc,) = target.host.find("*.u_flow.pc_q")
    for cycle in range(0, target.cycles, 397):
        assert target.disturb(pc, 0, cycle) is Outcome.HARMLESS


def test_a_wrong_answer_and_an_acceptance_are_seen(targets, monkeypatch):
    target = targets[0]
    (state,) = target.host.find("*.u_keccak.state_q")
    outcomes = {target.disturb(state, 1599, cycle) for cycle in range(0, target.cycles, 397)}
    assert Outcome.SILENT in outcomes

    monkeypatch.setattr(target, "workload", replace(target.workload, status=Status.BAD_SIGNATURE))
    assert target.disturb(state, 0, target.cycles - 1) is Outcome.ACCEPTED


def test_what_counts_as_a_failure():
    guarded, bare = LOCATIONS[0], LOCATIONS[-1]
    failing = {
        (location, outcome)
        for location in (guarded, bare)
        for outcome in Outcome
        if Run("", location, "", 0, 0, outcome).is_failure
    }
    assert failing == {
        (guarded, Outcome.SILENT),
        (guarded, Outcome.HUNG),
        (guarded, Outcome.ACCEPTED),
        (bare, Outcome.ACCEPTED),
    }
