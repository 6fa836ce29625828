# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What the application leaves in DMEM, shows to the host, and gives away by its timing."""

import random

import pytest
from app_host import flip, rows
from mlkem_cases import Q, random_case, sideload_case, with_field
from observers import VisibleWrites, path


def scenarios(k):
    """Each path through the application: mode, inputs, status, and what its outputs must hold."""
    case, hidden = random_case(k), sideload_case(k)
    bad_ek, bad_dk = with_field(case.ek, 0, Q), flip(case.dk, 8 * 384 * k)
    bad_ct = flip(case.ct, 5)
    rejection = case.reference.decaps(case.dk, bad_ct)
    given = ["OP_ENCAPS", "RANDOM_GIVEN"]
    return {
        "keygen": (["OP_KEYGEN", "KEY_SEED"], {"seed": case.seed}, "OK", {"dk": case.dk}),
        "keygen sideload": (["OP_KEYGEN", "KEY_SIDELOAD"], {}, "OK", {"ek": hidden.ek}),
        "encaps": (given, {"ek": case.ek, "m": case.m}, "OK", {"ct": case.ct, "ss": case.ss}),
        "encaps refused": (given, {"ek": bad_ek, "m": case.m}, "BAD_KEY", {}),
        "decaps": (["OP_DECAPS"], {"dk": case.dk, "ct": case.ct}, "OK", {"ss": case.ss}),
        "decaps rejected": (["OP_DECAPS"], {"dk": case.dk, "ct": bad_ct}, "OK", {"ss": rejection}),
        "decaps refused": (["OP_DECAPS"], {"dk": bad_dk, "ct": case.ct}, "BAD_KEY", {}),
        "decaps seed": (
            ["OP_DECAPS", "KEY_SEED"],
            {"seed": case.seed, "ct": case.ct},
            "OK",
            {"ss": case.ss},
        ),
        "decaps sideload": (
            ["OP_DECAPS", "KEY_SIDELOAD"],
            {"ct": hidden.ct},
            "OK",
            {"ss": hidden.ss},
        ),
        "check": (["OP_CHECK_PRIVATE"], {"dk": case.dk}, "OK", {}),
        "check refused": (["OP_CHECK_PRIVATE"], {"dk": bad_dk}, "BAD_KEY", {}),
        "bad mode": (["OP_SIGN"], {"seed": case.seed, "m": case.m, "dk": case.dk}, "BAD_MODE", {}),
    }


@pytest.mark.parametrize("name", scenarios(2))
def test_only_public_rows_and_outputs_appear(host, k, name):
    names, inputs, status, outputs = scenarios(k)[name]
    host.start(host.mode(k, *names), **inputs)
    writes = VisibleWrites(host.machine)
    assert host.resume(writes) == status

    # The public part of a decapsulation key is ek || H(ek).
    public = [random_case(k).dk[384 * k : -32], sideload_case(k).ek]
    public += [inputs.get("dk", b"")[384 * k : -32], inputs.get("ek", b""), inputs.get("ct", b"")]
    harmless = {0, *(row for data in public for row in rows(data))}
    expected = {
        (host.symbols[buffer] // 32 + index, row)
        for buffer, data in outputs.items()
        for index, row in enumerate(rows(data))
    }
    left = set(enumerate(host.machine.dmem.rows))
    assert expected <= left
    first_buffer = host.symbols["seed"] // 32
    for row, value in (left | writes.seen) - expected:
        assert row < first_buffer or value in harmless, f"DMEM at {32 * row:#x}"


def secret_inputs(k, inputs):
    """Of a decapsulation key, only dk_PKE and z are secret."""
    places = {"seed": [(0, 64)], "m": [(0, 32)], "dk": [(0, 384 * k), (768 * k + 64, 32)]}
    return [(name, *place) for name in inputs for place in places.get(name, [])]


@pytest.mark.parametrize("name", scenarios(2))
def test_no_secret_steers_or_stays(host, k, name):
    names, inputs, status, outputs = scenarios(k)[name]
    taint = host.start_tainted(k, names, inputs, secret_inputs(k, inputs))
    assert host.resume(taint) == status
    sizes = {buffer: len(data) for buffer, data in outputs.items()}
    assert list(taint.findings(sizes)) == []


@pytest.mark.parametrize("operation", ["OP_KEYGEN", "OP_ENCAPS"])
def test_nothing_from_rnd_steers_or_stays(host, k, operation):
    case = random_case(k)
    taint = host.start_tainted(k, [operation], {"ek": case.ek}, [])
    assert host.resume(taint) == "OK"
    keys = {"seed": 64, "dk": len(case.dk)}
    outputs = keys if operation == "OP_KEYGEN" else {"ct": len(case.ct), "ss": 32}
    assert list(taint.findings(outputs)) == []
    assert list(taint.findings({})) != []


def test_decaps_takes_one_path_for_any_ciphertext_and_secret(host, k):
    case, rng = random_case(k), random.Random(k)
    mode, size = host.mode(k, "OP_DECAPS"), len(case.ct)
    valid = path(host, mode, "OK", dk=case.dk, ct=case.ct)
    for ct in (flip(case.ct, 0), flip(case.ct, 8 * size - 1), bytes(size), rng.randbytes(size)):
        assert path(host, mode, "OK", dk=case.dk, ct=ct) == valid
    other_secrets = rng.randbytes(384 * k) + case.dk[384 * k : -32] + rng.randbytes(32)
    assert path(host, mode, "OK", dk=other_secrets, ct=case.ct) == valid


def test_encaps_takes_one_path_for_any_message(host, k):
    case, mode = random_case(k), host.mode(k, "OP_ENCAPS", "RANDOM_GIVEN")
    first = path(host, mode, "OK", ek=case.ek, m=case.m)
    for m in (bytes(32), b"\xff" * 32):
        assert path(host, mode, "OK", ek=case.ek, m=m) == first
