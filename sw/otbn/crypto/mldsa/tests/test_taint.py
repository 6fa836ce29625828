# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""No secret steers time or an address, or stays in DMEM, but where the source marks it public."""

import pytest
from app_host import VISIBLE_ROWS, flip
from mldsa_cases import SIGN, SOURCES, key_inputs, random_case


def start(host, k, names, **inputs):
    """Of a private key, only rho and tr are public."""
    places = {"seed": [(0, 32)], "rnd": [(0, 32)]}
    places["sk"] = [(32, 32), (128, len(random_case(k).sk) - 128)]
    secrets = [(name, *place) for name in inputs for place in places.get(name, [])]
    return host.start_tainted(k, names, inputs, secrets)


@pytest.mark.parametrize("source", SOURCES)
def test_keygen(host, k, source):
    case = random_case(k)
    inputs = {"seed": case.seed} if source == "KEY_SEED" else {}
    taint = start(host, k, ["OP_KEYGEN", source], **inputs)
    assert host.resume(taint) == "OK"
    outputs = {"KEY_DEFAULT": {"seed": 32, "sk": len(case.sk)}, "KEY_SEED": {"sk": len(case.sk)}}
    assert list(taint.findings(outputs.get(source, {}))) == []


@pytest.mark.parametrize("source", SOURCES)
def test_sign(host, k, source):
    """With a pause for the keys that are hidden anyway, and randomness from RND for one."""
    case, key = key_inputs(k, source)
    if source == "KEY_SIDELOAD":
        taint = start(host, k, ["OP_SIGN", source], **case.message())
    else:
        taint = start(host, k, [*SIGN, source], rnd=case.rnd, **key, **case.message())
    if source != "KEY_DEFAULT":
        assert host.send(b"", "NEXT_MORE", taint) == "PAUSED"
    assert host.send(case.msg, "NEXT_LAST", taint) == "OK"
    assert list(taint.findings({"sig": len(case.sig)})) == []


@pytest.mark.parametrize("source", SOURCES)
def test_pause_and_abort(host, k, source):
    case, key = key_inputs(k, source)
    taint = start(host, k, [*SIGN, source], rnd=case.rnd, **key, **case.message())
    assert host.send(case.msg, "NEXT_MORE", taint) == "PAUSED"
    assert taint.secret_ranges()[0].start >= 32 * VISIBLE_ROWS
    assert host.send(b"", "NEXT_ABORT", taint) == "ABORTED"
    assert list(taint.findings({})) == []


def test_refused_signing(host, k):
    case = random_case(k)
    for names, change, status in (
        (SIGN, {"ctx_len": 256}, "BAD_CONTEXT"),
        ([*SIGN, "MSG_MU"], {}, "BAD_LENGTH"),
        ([*SIGN, "KEY_MASK"], {}, "BAD_MODE"),
    ):
        taint = start(host, k, names, sk=case.sk, rnd=case.rnd, **case.message(**change))
        assert host.resume(taint) == status
        assert list(taint.findings({})) == []


def test_key_check(host, k):
    case = random_case(k)
    for sk, status in ((case.sk, "OK"), (flip(case.sk, 1030), "BAD_KEY")):
        taint = start(host, k, ["OP_CHECK_PRIVATE"], sk=sk)
        assert host.resume(taint) == status
        assert list(taint.findings({})) == []


def test_every_mark_is_needed(host):
    case = random_case(4)
    signing = start(host, 4, [*SIGN, "KEY_SEED"], seed=case.seed, rnd=case.rnd, **case.message())
    assert host.resume(signing) == "OK"
    checking = start(host, 4, ["OP_CHECK_PRIVATE"], sk=case.sk)
    assert host.resume(checking) == "OK"
    assert not signing.unused_marks() & checking.unused_marks()
