# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""What the application leaves in DMEM, shows to the host, and gives away by its timing."""

import hashlib

import pytest
from app_host import VISIBLE_ROWS, flip, rows
from mldsa_cases import SIGN, SOURCES, key_inputs, random_case, sideload_case
from observers import VisibleWrites, path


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
    for sk, status in ((case.sk, "OK"), (flip(case.sk, 1030), "BAD_KEY")):
        assert host.run(k, "OP_CHECK_PRIVATE", sk=sk) == status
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
