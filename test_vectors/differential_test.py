# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

import dataclasses
import itertools
import random

import pytest
from differential import differences, groups_by_kind

from otbn_pqc import PARAMETER_SETS, Family, Otbn
from otbn_pqc.abi import Operation, Status
from otbn_pqc.backends.sim import SimBackend

KINDS = groups_by_kind(random.Random())
SIM = SimBackend()


def found(backend, kind, rounds=1):
    """The differences in `rounds` cases of each group, and in at least six."""
    cases = max(6, rounds * len(KINDS[kind]))
    return differences(Otbn(backend), kind, seed=1, cases=cases)


@pytest.mark.parametrize("parameters", PARAMETER_SETS, ids=str)
def test_each_operation_gets_its_damaged_inputs(parameters):
    expected = {
        Family.ML_KEM: {"encapsulation": "key", "decapsulation": "ciphertext key"},
        Family.ML_DSA: {"sigGen": "key", "sigVer": "signature hints key message"},
    }
    assert f"{parameters} keyGen" in KINDS
    for action, parts in expected[parameters.family].items():
        reasons = {make().get("reason") for _, make in KINDS[f"{parameters} {action}"]}
        assert reasons >= {f"modified {part}" for part in parts.split()}


@pytest.mark.parametrize("kind", KINDS)
def test_a_seeded_sample_agrees(kind):
    assert list(found(SIM, kind)) == []


class WrongOutputs(SimBackend):
    """Flips the last bit of each output, and accepts every key and signature."""

    def run(self, request):
        response = SIM.run(request)
        outputs = {
            name: data[:-1] + bytes([data[-1] ^ 1]) for name, data in response.outputs.items()
        }
        return dataclasses.replace(response, status=Status.OK, outputs=outputs)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if "512" in kind or "44" in kind])
def test_a_planted_fault_is_found(kind):
    assert next(found(WrongOutputs(), kind)).startswith(f"{kind}, seed 1")


class RightOnValidInputs(SimBackend):
    """Rejects a ciphertext with the wrong z, and reads ML-DSA-44's hints in any order."""

    def run(self, request):
        inputs = dict(request.inputs)
        if request.operation is Operation.DECAPS:
            inputs["dk"] = inputs["dk"][:-32] + bytes(32)
        if request.operation is Operation.VERIFY:
            signature, hints = bytearray(inputs["sig"]), len(inputs["sig"]) - 84
            for start, end in itertools.pairwise([0, *signature[-4:]]):
                run = slice(hints + start, hints + end)
                signature[run] = sorted(signature[run])
            inputs["sig"] = bytes(signature)
        return SIM.run(dataclasses.replace(request, inputs=inputs))


@pytest.mark.parametrize(
    ("kind", "note"),
    [("ML-KEM-512 decapsulation", "k differs"), ("ML-DSA-44 sigVer", "testPassed is true")],
)
def test_a_fault_that_only_damaged_inputs_show_is_found(kind, note):
    assert note in next(found(RightOnValidInputs(), kind, rounds=20))
