# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""No secret steers time or an address, shows in a pause, or stays in DMEM."""

import random

import pytest
from app_host import VISIBLE_ROWS, elf_paths, flip
from slhdsa_cases import SIGN, SMALL, SOURCES, case_of, pure, split
from slhdsa_host import Run, signing

from otbnsim import Machine, Program, Taint
from otbnsim.dmem import DMEM_BYTES

VISIBLE_BYTES = 32 * VISIBLE_ROWS
RET = 0x8067


def follow_secrets(run, params, source="KEY_DEFAULT"):
    """Of a private key, PK.seed and PK.root are public."""
    run.observer = taint = Taint(run.host.machine.program)
    taint.set_dmem("rnd", params.n)
    if source != "KEY_SIDELOAD":
        taint.set_dmem("sk", 2 * params.n)
    return taint


def findings(run, params, source="KEY_DEFAULT", status="OK"):
    """What the taint mode reports of a run, and the pauses at which the host could see a secret."""
    taint = follow_secrets(run, params, source)
    shown = [
        f"visible at {request}"
        for request in run
        if any(secret.start < VISIBLE_BYTES for secret in taint.secret_ranges())
    ]
    assert run.status == status
    return shown + list(taint.findings({}))


@pytest.mark.parametrize("source", SOURCES)
def test_keygen(host, small, source):
    seed = case_of(small).inputs(source) if source == "KEY_SEED" else {}
    run = Run(host, small, "OP_KEYGEN", source, **seed)
    taint = follow_secrets(run, small, source)
    assert run.finish() == "OK"
    outputs = {} if source == "KEY_SIDELOAD" else {"sk": 4 * small.n}
    assert list(taint.findings(outputs)) == []


@pytest.mark.parametrize("source", SOURCES)
def test_signing(host, small, source):
    """The flags turn, so that each n and each source meets all three."""
    turn = (SMALL.index(small) + SOURCES.index(source)) % 3
    names = [SIGN, ["OP_SIGN_TWICE"], ["OP_SIGN", "RANDOM_NONE", "MSG_INTERNAL"]][turn]
    run = signing(host, case_of(small, source), *names, source=source, message=[b"two", b"chunks"])
    assert findings(run, small, source) == []


@pytest.mark.parametrize(
    ("status", "change"),
    [
        ("BAD_CONTEXT", {"ctx_len": 256}),
        ("BAD_LENGTH", {"msg_len": 1025}),
        ("ABORTED", {"msg_next": 2}),
        ("MSG_CHANGED", {"message": [b"", b"this"], "again": b"that"}),
        ("BAD_MODE", {"mode": 0}),
    ],
)
def test_refused_signing(host, case, status, change):
    assert findings(signing(host, case, **change), case.params, status=status) == []


def test_signing_with_a_damaged_key(host):
    case = case_of(SMALL[0])
    run = signing(host, case, sk=flip(case.sk, 0))
    assert findings(run, case.params, status="BAD_KEY") == []


def test_aborting_between_parts(host, case):
    run = signing(host, case)
    taint = follow_secrets(run, case.params)
    for _ in run:
        if len(run.parts) == 1:
            host.write(msg_next=host.symbols["NEXT_ABORT"])
    assert (run.status, list(taint.findings({}))) == ("ABORTED", [])


def test_key_check(host, case):
    for sk, status in ((case.sk, "OK"), (flip(case.sk, 0), "BAD_KEY")):
        run = Run(host, case.params, "OP_CHECK_PRIVATE", sk=sk)
        assert findings(run, case.params, status=status) == []


def test_every_mark_is_needed(host):
    params = SMALL[0]
    run = signing(host, case_of(params, "KEY_SIDELOAD"), source="KEY_SIDELOAD")
    taint = follow_secrets(run, params, "KEY_SIDELOAD")
    assert run.finish() == "OK"
    assert not taint.unused_marks()


def test_without_the_erasure_secrets_show_and_stay(host, monkeypatch):
    case, program = case_of(SMALL[0]), Program.load(*elf_paths("APPLICATION_ELF"))
    program.words[host.symbols["erase_rows"] // 4] = RET
    monkeypatch.setattr(host, "machine", Machine(program))
    found = findings(signing(host, case), case.params)
    assert "visible at READ_PART" in found
    assert any("sk" in line for line in found)
    assert any("node_stack" in line for line in found)


@pytest.mark.parametrize("source", SOURCES)
def test_the_host_sees_nothing_but_the_public_key_and_checked_parts(host, small, source):
    """The mark that makes a part public covers all of `sig`, so this goes by the bytes instead.

    Above its n bytes, a value's row holds more of the hash's output. That must not come out either.
    """
    case, symbols = case_of(small, source), host.symbols
    host.machine.write("mode", bytes(DMEM_BYTES - symbols["mode"]))
    run = signing(host, case, source=source, message=[b"\0", b"\0"], ctx=b"")
    expected = bytearray(VISIBLE_BYTES)
    if source != "KEY_DEFAULT":
        expected[symbols["pk"] : symbols["pk"] + len(case.pk)] = case.pk
    parts = split(case.sign(pure(bytes(2)), case.rnd), small.part_sizes)
    for request in run:
        if request == "READ_PART":
            part = parts.pop(0)
            padded = part + bytes(-len(part) % (96 if small.n == 24 else 32))
            expected[symbols["sig"] : symbols["sig"] + len(padded)] = padded
        assert host.read(0, VISIBLE_BYTES)[symbols["rnd"] :] == expected[symbols["rnd"] :]
    assert (run.status, parts) == ("OK", [])
    host.write(status=0, pk=bytes(64))
    assert not any(host.read("mode", DMEM_BYTES - symbols["mode"]))


def test_the_host_cannot_change_the_key_or_the_set_in_a_pause(host, case):
    """Otherwise it could have a one-time key sign a second value."""
    rng, symbols = random.Random(0), host.symbols
    run = signing(host, case, message=[case.msg, b""])
    for _ in run:
        host.machine.write(0, rng.randbytes(symbols["status"]))
        host.machine.write("rnd", rng.randbytes(symbols["ctx"] - symbols["rnd"]))
    assert (run.status, run.signature) == ("OK", case.sig)
