# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""A short form of the leakage campaigns, and controls that the same statistics must catch."""

import copy

import leakage
import numpy as np
import pytest
from experiment import Experiment
from operations import decapsulation, sideloading, signing
from revealing_gadgets import compress, expand_s, high_bits

from otbn_campaigns.leakage.models import Recorder
from otbn_campaigns.runs import begin, finish
from otbn_tools.build import build_elf
from otbnsim import Machine, Program

Q = 3329


@pytest.mark.parametrize(
    "make",
    [lambda: decapsulation("ML-KEM-512"), lambda: signing("ML-DSA-44", {"s1"}, "check_z")],
    ids=["decapsulation", "signing"],
)
def test_an_operation_leaks_only_without_its_masks(make):
    experiment = make()
    result = leakage.run(experiment, 64, jobs=1)
    assert (result.leaks, result.one_sided, result.faults) == ([], [], 0)
    assert result.points > 5000
    assert leakage.run(experiment, 16, jobs=1, zero_masks=True).largest_t > 10


def place(experiment, routine, text):
    """The first instruction from a routine's start that begins so."""
    program = experiment.program
    later = range(program.symbols[routine], len(program.imem), 4)
    return next(pc for pc in later if program.disassemble(pc).startswith(text))


def planted(folder, experiment, pc, instruction):
    (folder / "one.s").write_text(instruction + "\n")
    build_elf([folder / "one.s"], folder / "one.elf")
    program = copy.copy(experiment.program)
    program.words = program.words.copy()
    program.words[pc // 4] = Program.load(folder / "one.elf").words[0]
    return experiment._replace(program=program)


def is_clean(experiment, runs):
    result = leakage.run(experiment, runs, jobs=1)
    assert (result.one_sided, result.faults) == ([], 0)
    return not result.leaks


SET_JOIN_MASK = "csrrw x0, sec_join_mask"


def test_the_verdict_of_decapsulation_varies(tmp_path):
    experiment = decapsulation("ML-KEM-512")
    pc = place(experiment, "decide_key", SET_JOIN_MASK)
    joined = planted(tmp_path, experiment, pc, "bn.xor w13, w11, w12")  # the comparison's shares
    assert leakage.run(joined, 16, jobs=1).leaks[0].pc == pc


def test_a_sideloaded_key_leaks_only_if_it_is_joined(tmp_path):
    experiment = sideloading("ML-KEM-768")
    assert is_clean(experiment, 100)
    pc = place(experiment, "masked_sideload_start", "bn.wsrr w2, urnd")
    assert not is_clean(planted(tmp_path, experiment, pc, "bn.wsrr w2, key_s1_l"), 40)


@pytest.mark.parametrize(
    ("make", "argument", "routine"),
    [
        (compress, 4, "compress_and_reveal"),
        (high_bits, 44, "dsa_high_bits_44"),
        (expand_s, 2, "dsa_judge_candidates"),
    ],
)
def test_a_gadget_leaks_only_if_it_joins_all_bits(tmp_path, make, argument, routine):
    experiment = make(argument)
    assert is_clean(experiment, 100)
    pc = place(experiment, routine, SET_JOIN_MASK) - 4
    assert not is_clean(planted(tmp_path, experiment, pc, "addi x5, x0, -1"), 40)


def conversions(folder, first_mask, second_mask):
    """B2A of two vectors. Their new shares 1, in w5 and w6, follow each other on a bus."""
    convert = "sec.put w0, w{0} | nop | sec.subq.kem.join w1, w31 | sec.get.s1 w{1} | nop"
    source = (
        "li x2, -1 | csrrw x0, sec_join_mask, x2 | bn.ld w0, 0(x0) | bn.ld w31, 96(x0)"
        " | bn.ld w1, 32(x0) | bn.ld w9, 64(x0) | nop"
        f" | {first_mask} | {convert.format(2, 5)} | {second_mask}"
        " | sec.put w31, w3 | nop | sec.subq.kem.join w31, w31 | sec.get.s1 w6"
        " | bn.mov w7, w5 | bn.mov w8, w6 | ecall"
        f" | .data | x0_: .zero 32 | x1_: .zero 32 | .rept 8 | .word 0xfff0fff | .endr | .zero 32\n"
    )
    (folder / "b2a.s").write_text(source.replace(" | ", "\n"))
    build_elf([folder / "b2a.s"], folder / "b2a.elf")

    def buffers(rng, varied):
        lanes = [rng.randrange(Q) if varied else 0 for _ in range(16)]
        mask = rng.getrandbits(256)
        value = sum(lane << 16 * i for i, lane in enumerate(lanes))
        return {"x0_": mask.to_bytes(32, "little"), "x1_": (mask ^ value).to_bytes(32, "little")}

    return Experiment(Program.load(folder / "b2a.elf"), buffers)


FRESH = ("sec.rndq.kem w2", "sec.rndq.kem w3")
TWELVE_BITS = "bn.wsrr w2, urnd | bn.and w2, w2, w9 | bn.qadd.kem w2, w31, w2"


@pytest.mark.parametrize(
    ("masks", "leaks"),
    [(FRESH, False), ((FRESH[0], "bn.mov w3, w2"), True), ((TWELVE_BITS, FRESH[1]), True)],
    ids=["fresh", "reused", "biased"],
)
def test_a_mask_must_be_fresh_and_uniform(tmp_path, masks, leaks):
    assert bool(leakage.run(conversions(tmp_path, *masks), 2000, jobs=1).leaks) == leaks


def test_two_points_together_give_the_secret_away(tmp_path):
    """So the samples do hold both shares, and a pass is not for want of them."""
    experiment, recorder = conversions(tmp_path, *FRESH), Recorder()
    machine = Machine(experiment.program, masked=True, probe=recorder)
    correlations = []
    for varied in (False, True):
        weights = []
        for number in range(200):
            recorder.clear()
            begin(machine, experiment.prepare(varied), f"{varied} {number}")
            assert finish(machine, 1000)
            weights.append([recorder.samples[load][0] for load in (8, 16)])
        correlations.append(np.corrcoef(np.array(weights).T)[0, 1])
    assert correlations[0] > 0.99 > 0.5 > correlations[1]
