# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""No secret steers time or an address, or stays in DMEM, but where the source marks it public."""

import pytest
from app_host import VISIBLE_ROWS, flip
from mldsa_cases import SIGN, SOURCES, key_inputs, random_case

FORMS = ["MSG_PURE", "MSG_PREHASH", "MSG_INTERNAL", "MSG_MU"]
SHA512 = 3


def start(host, k, names, **inputs):
    """Of a private key, only rho and tr are public."""
    places = {"seed": [(0, 32)], "rnd": [(0, 32)]}
    places["sk"] = [(32, 32), (128, len(random_case(k).sk) - 128)]
    secrets = [(name, *place) for name in inputs for place in places.get(name, [])]
    return host.start_tainted(k, names, inputs, secrets)


def name_sha512(host, form):
    """Complete the mode word of a pre-hashed message."""
    if form == "MSG_PREHASH":
        host.write(mode=host.machine.read_word("mode") | SHA512 << host.symbols["HASH_SHIFT"])


@pytest.mark.parametrize("source", SOURCES)
def test_keygen(host, k, source):
    case = random_case(k)
    inputs = {"seed": case.seed} if source == "KEY_SEED" else {}
    taint = start(host, k, ["OP_KEYGEN", source], **inputs)
    assert host.resume(taint) == "OK"
    outputs = {"KEY_DEFAULT": {"seed": 32, "sk": len(case.sk)}, "KEY_SEED": {"sk": len(case.sk)}}
    assert list(taint.findings(outputs.get(source, {}))) == []


@pytest.mark.parametrize("source", SOURCES)
def test_sign_a_streamed_message(host, k, source):
    case, key = key_inputs(k, source)
    taint = start(host, k, [*SIGN, source], rnd=case.rnd, **key, **case.message())
    assert host.send(b"", "NEXT_MORE", taint) == "PAUSED"
    assert host.send(case.msg, "NEXT_LAST", taint) == "OK"
    assert list(taint.findings({"sig": len(case.sig)})) == []


@pytest.mark.parametrize("form", FORMS)
def test_sign_each_form_with_randomness_from_rnd(host, k, form):
    """The key's source turns, so that each set and each form meets all three."""
    source = SOURCES[(k // 2 + FORMS.index(form)) % len(SOURCES)]
    case, key = key_inputs(k, source)
    taint = start(host, k, ["OP_SIGN", source, form], **key, **case.message(msg=case.mu))
    name_sha512(host, form)
    assert host.resume(taint) == "OK"
    assert list(taint.findings({"sig": len(case.sig)})) == []


@pytest.mark.parametrize("source", SOURCES)
def test_pause_and_abort(host, k, source):
    case, key = key_inputs(k, source)
    taint = start(host, k, [*SIGN, source], rnd=case.rnd, **key, **case.message())
    assert host.send(case.msg, "NEXT_MORE", taint) == "PAUSED"
    assert taint.secret_ranges()[0].start >= 32 * VISIBLE_ROWS
    assert host.send(b"", "NEXT_ABORT", taint) == "ABORTED"
    assert list(taint.findings({})) == []


@pytest.mark.parametrize("source", SOURCES)
def test_refused_signing(host, k, source):
    case, key = key_inputs(k, source)
    for form, change, status in (
        ("MSG_PURE", {"ctx_len": 256}, "BAD_CONTEXT"),
        ("MSG_INTERNAL", {"msg_len": 1025}, "BAD_LENGTH"),
        ("MSG_PREHASH", {}, "BAD_LENGTH"),
        ("MSG_MU", {"msg_next": 2}, "ABORTED"),
        ("COMBINED_MLDSA", {}, "BAD_MODE"),
    ):
        taint = start(host, k, [*SIGN, source, form], rnd=case.rnd, **key, **case.message(**change))
        name_sha512(host, form)
        assert host.resume(taint) == status
        assert list(taint.findings({})) == []


def test_signing_gives_up(host, k):
    """With a bound that no z meets, and the count of passes left moved on to save time."""
    case, machine, symbols = random_case(k), host.machine, host.symbols
    passes, kappa, record = map(host.register, ["x_passes", "x_kappa", "x_set"])
    taint = start(host, k, [*SIGN, "KEY_SEED"], seed=case.seed, rnd=case.rnd, **case.message())
    while machine.pc != symbols["commit"]:
        machine.step(taint)
    machine.write_word(machine[record] + symbols["SET_Z_BOUND"], 1)
    assert machine[passes] == 999
    machine[passes] = 1
    assert host.resume(taint) == "GAVE_UP"
    assert machine[kappa] == 2 * case.reference.l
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
