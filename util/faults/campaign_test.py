# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""A sample of the campaign and of a sweep, and controls that show that each can fail."""

from dataclasses import replace

import pytest
import workloads
from campaign import report, run
from decisions import WINDOWS, Sweep
from locations import LOCATIONS
from target import Outcome, Target
from tlul import check_bits

from otbn_pqc.abi import Status


@pytest.fixture(scope="module")
def targets():
    chosen = (workloads.decapsulation(), workloads.decapsulation(True), workloads.masked_addition())
    return tuple(map(Target, chosen))


def test_a_sample_finds_no_failure(targets):
    runs = [run(index, 1, targets) for index in range(3 * len(LOCATIONS))]
    print(report(targets, runs))
    assert not [str(each) for each in runs if each.is_failure]
    assert {Outcome.DETECTED, Outcome.HARMLESS} <= {each.outcome for each in runs}


def test_every_location_has_registers_that_hold_a_flip(targets):
    target = targets[0]
    for location, registers in target.registers.items():
        assert registers, location.name
        for register in registers:
            target.host.flip(register, register.bits - 1)


def flip_both(target, cycle, *places):
    """As if the first register had no guard: its parity, or its copy, flips with it."""
    target.go_to(cycle)
    for pattern, bit in places:
        target.host.flip(*target.host.find(pattern), bit)
    return target.finish()


def test_without_its_parity_the_keccak_state_gives_wrong_answers(targets):
    target, state, parity = targets[0], ("*.u_keccak.state_q", 1599), "*.u_keccak.*.u_stored.*"
    cycles = target.running[100:-200:397]
    assert {flip_both(target, cycle, state) for cycle in cycles} == {Outcome.DETECTED}
    assert Outcome.SILENT in {flip_both(target, cycle, state, (parity, 7)) for cycle in cycles}


def test_two_flips_of_one_bit_are_harmless_from_any_cycle(targets):
    pc = ("*.u_flow.pc_q", 0)
    outcomes = {flip_both(targets[0], cycle, pc, pc) for cycle in targets[0].running[5::397]}
    assert outcomes == {Outcome.HARMLESS}


def test_an_acceptance_is_seen():
    with pytest.raises(RuntimeError, match="ACCEPTED"):
        Target(replace(workloads.decapsulation(), status=Status.BAD_SIGNATURE))


def test_the_sweep_finds_a_way_through_flags_that_have_no_copy():
    (window,) = (window for window in WINDOWS if window.name == "decapsulation")
    sweep = Sweep(window)
    sweep.cycles = sweep.cycles[-16:]
    flags, copy = (sweep.host.find(f"*.u_ispr.u_flags.u_{n}.*")[0] for n in ("value", "inverse"))
    counts, findings = sweep.run([(flags, bit) for bit in range(flags.bits)])
    assert (counts, findings) == ({Outcome.DETECTED: 8 * 16}, [])
    fg1_z = [flags.place(7), copy.place(7)]
    assert {outcome for _, outcome in sweep.outcomes(fg1_z)} == {Outcome.SILENT, Outcome.HARMLESS}


def test_the_sweep_gets_a_bad_signature_past_a_gpr_without_check_bits():
    sweep = Sweep(WINDOWS[0])
    sweep.cycles = sweep.cycles[-12:]
    (gprs,) = sweep.host.find("*.u_rf_base.regs_q")
    x_faults, flag_z = (29 - 2) * gprs.width, 3  # x0 and x1 are not in the array
    counts, findings = sweep.run([(gprs, x_faults + flag_z)])
    assert counts[Outcome.DETECTED] > 0
    assert not findings
    change = (check_bits(1 << flag_z) ^ check_bits(0)) << 32 | 1 << flag_z
    places = [gprs.place(x_faults + bit) for bit in range(gprs.width) if change >> bit & 1]
    assert Outcome.ACCEPTED in {outcome for _, outcome in sweep.outcomes(places)}


def test_what_counts_as_a_failure():
    ours, primitive = LOCATIONS[0], LOCATIONS[-1]
    assert {
        (at, outcome) for at in (ours, primitive) for outcome in Outcome if outcome.fails(at)
    } == {
        (ours, Outcome.SILENT),
        (ours, Outcome.HUNG),
        (ours, Outcome.ACCEPTED),
        (primitive, Outcome.ACCEPTED),
    }
