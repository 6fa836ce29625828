# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

import dataclasses
import random

import pytest
from differential import differences, groups_by_kind

from otbn_pqc import Otbn
from otbn_pqc.abi import Status
from otbn_pqc.backends.sim import SimBackend

KINDS = groups_by_kind(random.Random())
SIM = SimBackend()


class Faulty:
    """Flips the last bit of each output, and accepts every key and signature."""

    def run(self, request):
        response = SIM.run(request)
        outputs = {
            name: data[:-1] + bytes([data[-1] ^ 1]) for name, data in response.outputs.items()
        }
        return dataclasses.replace(response, status=Status.OK, outputs=outputs)


def test_there_are_18_operations_6_key_checks_and_4_hashes():
    assert len(KINDS) == 28


@pytest.mark.parametrize("kind", KINDS)
def test_a_seeded_sample_agrees(kind):
    assert list(differences(Otbn(SIM), kind, seed=1, cases=6)) == []


@pytest.mark.parametrize("kind", [kind for kind in KINDS if "512" in kind or "44" in kind])
def test_a_planted_fault_is_found(kind):
    assert next(differences(Otbn(Faulty()), kind, seed=1, cases=6)).startswith(f"{kind}, seed 1")
