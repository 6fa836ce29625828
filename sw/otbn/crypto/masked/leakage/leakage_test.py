# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""A short form of the leakage campaigns, and controls that the same statistics must catch."""

import leakage
import numpy as np
import pytest
from experiments import Experiment, decapsulation, signing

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
