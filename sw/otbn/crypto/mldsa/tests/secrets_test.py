# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""What the application leaves in DMEM, shows to the host, and gives away by its timing."""

import hashlib

import pytest
from app_host import VISIBLE_ROWS, flip, rows
from mldsa_cases import SIGN, SOURCES, key_inputs, random_case, sideload_case
from observers import VisibleWrites, path

BUFFERS = ["seed", "sig", "pk", "c_tilde", "ctx", "mu", "msg", "w_vector"]


def words(*strings):
    return {data[i : i + 4] for data in strings for i in range(0, len(data), 4)}


def private_words(case):
    """Every word of the seed, rnd, rho', rho'', K, s1, s2 and t0."""
    expanded = hashlib.shake_256(case.seed + bytes([case.k, case.reference.l])).digest(128)
    mask_seed = hashlib.shake_256(case.sk[32:64] + case.rnd + case.mu).digest(64)
    return words(case.seed, case.rnd, expanded[32:], mask_seed, case.sk[128:])


def row_words(values):
    return words(*(value.to_bytes(32, "little") for value in values if value))


def assert_erased(host, result=b""):
    """Scratch and the secret inputs are zero or were never written, but for a result in `sk`."""
    dmem, symbols = host.machine.dmem.rows, host.symbols
    seed, sk, pk = (symbols[name] // 32 for name in ("seed", "sk", "pk"))
    end = sk + len(rows(result))
    assert dmem[sk:end] == rows(result)
    assert not any(dmem[seed:sk] + dmem[end:pk] + dmem[VISIBLE_ROWS:])


def left_behind(host):
    """The rows that hold anything, by the buffer in which they lie, after the control words."""
    starts = {host.symbols[name] // 32: name for name in BUFFERS}
    dmem = host.machine.dmem.rows
    return {
        starts[max(start for start in starts if start <= row)]
        for row in range(min(starts), len(dmem))
        if dmem[row]
    }


@pytest.mark.parametrize("form", ["MSG_PURE", "MSG_MU"])
def test_verification_leaves_only_the_hash_of_a_valid_signature(host, k, form):
    case = random_case(k)
    message = case.message(msg=case.mu) if form == "MSG_MU" else case.message()
    assert host.run(k, "OP_VERIFY", form, pk=case.pk, sig=case.sig, **message) == "OK"
    assert left_behind(host) == {"c_tilde"}
    assert host.holds(c_tilde=case.sig[: 8 * k], ctx_len=bytes(4), msg_len=bytes(4))


def test_a_refused_verification_leaves_only_noise(host, k):
    case = random_case(k)
    for change, status in (
        ({"msg": flip(case.msg, 0)}, "BAD_SIGNATURE"),
        ({"sig": bytes(len(case.sig))}, "BAD_SIGNATURE"),
        ({"sig": case.sig[:-1] + b"\xff"}, "BAD_SIGNATURE"),
        ({"ctx_len": 256}, "BAD_CONTEXT"),
        ({"msg_len": 1025}, "BAD_LENGTH"),
        ({"msg_next": 2}, "ABORTED"),
    ):
        inputs = {"pk": case.pk, "sig": case.sig, **case.message()} | change
        assert host.run(k, "OP_VERIFY", **inputs) == status
        assert left_behind(host) == {"c_tilde"}
        # No hash has two equal halves.
        assert host.read("c_tilde", 64) == 2 * host.read("c_tilde", 32)
    assert host.run(k, "OP_VERIFY", "KEY_SEED", **inputs) == "BAD_MODE"
    assert left_behind(host) == set()


def test_signing_leaves_nothing_of_the_message(host, k):
    case = random_case(k)
    assert host.run(k, *SIGN, sk=case.sk, rnd=case.rnd, **case.message()) == "OK"
    assert left_behind(host) == {"sig"}


def test_keygen_leaves_only_its_outputs(host, k):
    assert host.run(k, "OP_KEYGEN", "KEY_SEED", seed=random_case(k).seed) == "OK"
    assert_erased(host, random_case(k).sk)


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize(
    ("change", "status"),
    [({}, "OK"), ({"ctx_len": 256}, "BAD_CONTEXT"), ({"msg_next": 2}, "ABORTED")],
)
def test_sign_erases_its_secrets(host, k, source, change, status):
    case, key = key_inputs(k, source)
    assert host.run(k, *SIGN, source, rnd=case.rnd, **key, **case.message(**change)) == status
    assert_erased(host, case.sig if status == "OK" else b"")


def test_key_check_and_bad_mode_erase_the_secrets(host, k):
    case = random_case(k)
    for sk, status, left in ((case.sk, "OK", {"pk"}), (flip(case.sk, 1030), "BAD_KEY", set())):
        assert host.run(k, "OP_CHECK_PRIVATE", sk=sk) == status
        assert left_behind(host) == left
        assert_erased(host)
    assert host.run(k + 1, "OP_SIGN", sk=case.sk, seed=case.seed, rnd=case.rnd) == "BAD_MODE"
    assert_erased(host)


@pytest.mark.parametrize("source", SOURCES)
def test_no_secret_is_visible_during_a_pause(host, k, source):
    case, key = key_inputs(k, source)
    host.start(host.mode(k, *SIGN, source), rnd=case.rnd, **key, **case.message())
    assert private_words(case) & row_words(host.machine.dmem.rows[:VISIBLE_ROWS])
    assert host.send(case.msg, "NEXT_MORE") == "PAUSED"
    assert not private_words(case) & row_words(host.machine.dmem.rows[:VISIBLE_ROWS])
    assert host.send(b"", "NEXT_ABORT") == "ABORTED"
    assert_erased(host)


@pytest.mark.parametrize("operation", ["OP_KEYGEN", "OP_SIGN"])
def test_no_word_of_a_sideloaded_key_is_ever_visible(host, k, operation, monkeypatch):
    case = sideload_case(k)
    monkeypatch.setattr(host.machine, "rnd", iter(rows(case.rnd)))
    host.start(host.mode(k, operation, "KEY_SIDELOAD"), **case.message())
    writes = VisibleWrites(host.machine)
    assert host.resume(writes) == "OK"
    written = row_words(value for _, value in writes.seen)
    assert words(case.pk) <= written
    assert not private_words(case) & written
    assert_erased(host, case.sig if operation == "OP_SIGN" else b"")


def test_key_check_takes_one_path_whatever_is_wrong(host, k):
    case, mode = random_case(k), host.mode(k, "OP_CHECK_PRIVATE")
    out_of_range = case.sk[:128] + b"\xff" + case.sk[129:]
    first, *others = (
        [step[:2] for step in path(host, mode, "BAD_KEY", sk=sk)]
        for sk in (out_of_range, flip(case.sk, 600), flip(case.sk, 20000))
    )
    assert others == [first, first]
