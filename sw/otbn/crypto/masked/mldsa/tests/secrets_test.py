# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Shares never meet, the host sees one at most until the end, and none is left behind."""

import pytest
from masked_mldsa import SECRET_BYTES, quick_case, reveals_in_order
from mldsa_cases import SIGN, SOURCES

from otbn_tools.registers import DMEM_WINDOW_BYTES, ErrBits
from otbnsim import Stop
from otbnsim.dmem import DMEM_BYTES


def assert_only(host, **outputs):
    """Besides outputs of these sizes and the first words, DMEM past .data holds only zeros."""
    start = host.symbols["mode"] + 32
    left = bytearray(b"".join(row.to_bytes(32, "little") for row in host.machine.dmem.rows))
    for name, size in outputs.items():
        left[host.symbols[name] : host.symbols[name] + size] = bytes(size)
    assert [address for address in range(start, DMEM_BYTES, 32) if any(left[address:][:32])] == []


class Watch:
    """Runs a checker, and notes when a routine returns with both shares in the host's half."""

    single_step = True

    def __init__(self, checker):
        self.checker, self.both = checker, set()

    def retired(self, machine, block):
        self.checker.retired(machine, block)
        program = machine.program
        if program.is_return(block.start) and len(self.checker.domains(0, DMEM_WINDOW_BYTES)) > 1:
            self.both.add(machine.cycles)


@pytest.mark.parametrize("source", SOURCES)
def test_keygen(host, k, source):
    case = quick_case(k, source)
    seed = host.key(case, source) if source == "KEY_SEED" else {}
    checker = host.checked(k, "OP_KEYGEN", source, **seed)
    assert host.resume(checker) == "OK"
    assert checker.findings() == []

    size = SECRET_BYTES[k]
    outputs = {"pk": len(case.pk)}
    if source != "KEY_SIDELOAD":
        outputs |= {"sk_s0": size, "sk_s1": size, "sk_public": len(case.sk) - size}
    if source == "KEY_DEFAULT":
        outputs |= {"seed_s0": 32, "seed_s1": 32}
    assert_only(host, **outputs)


@pytest.mark.parametrize("source", SOURCES)
def test_signing_with_a_pause(host, k, source):
    case = quick_case(k, source)
    checker = host.checked(k, *SIGN, source, **host.signing(case, source))
    assert host.send(case.msg, "NEXT_MORE", checker) == "PAUSED"
    assert checker.domains(0, DMEM_WINDOW_BYTES) <= {1}
    assert host.send(b"", "NEXT_LAST", checker) == "OK"
    assert host.holds(sig=case.sig)
    assert checker.findings() == []
    assert_only(host, sig=len(case.sig))


def test_rejected_passes_show_one_share_until_the_refreshed_key_is_given(host):
    case = quick_case(4, count=3)
    watch = Watch(host.checked(4, "OP_SIGN", "KEY_REFRESH", "RANDOM_GIVEN", **host.signing(case)))
    assert host.resume(watch) == "OK"
    assert watch.checker.findings() == []
    assert all(min(cycle, host.machine.cycles - cycle) < 600 for cycle in watch.both)
    assert_only(host, sig=len(case.sig), sk_s0=SECRET_BYTES[4], sk_s1=SECRET_BYTES[4])


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({"ctx_len": 256}, "BAD_CONTEXT"),
        ({"msg_len": 1025}, "BAD_LENGTH"),
        ({"msg_next": 2}, "ABORTED"),
    ],
)
@pytest.mark.parametrize("source", SOURCES[:2])
def test_refusal_erases_everything(host, source, change, status):
    inputs = host.signing(quick_case(4, source), source, **change)
    checker = host.checked(4, *SIGN, source, "KEY_REFRESH", **inputs)
    assert host.resume(checker) == status
    assert checker.findings() == []
    assert_only(host)


def test_bad_mode_erases_everything(host):
    host.fill_with_garbage()
    assert host.run(5, *SIGN) == "BAD_MODE"
    assert not any(host.read("seed_s1", host.symbols["msg"] + 1024 - host.symbols["seed_s1"]))


def test_giving_up_erases_everything(host):
    case = quick_case(4, count=3)
    host.start(host.mode(4, *SIGN, "KEY_REFRESH"), **host.signing(case))
    while host.machine.pc != host.symbols["commit"]:
        host.machine.step()
    host.machine[host.register("x_passes")] = 1
    assert host.resume() == "GAVE_UP"
    assert_only(host)


@pytest.mark.parametrize(
    ("source", "attribute", "value", "error"),
    [
        ("KEY_DEFAULT", "rnd_error", ErrBits.RND_FIPS_CHK_FAIL, ErrBits.RND_FIPS_CHK_FAIL),
        ("KEY_SEED", "rnd_error", ErrBits.RND_REP_CHK_FAIL, ErrBits.RND_REP_CHK_FAIL),
        ("KEY_SIDELOAD", "keys", None, ErrBits.KEY_INVALID),
    ],
)
def test_hardware_error_leaves_one_share(host, monkeypatch, source, attribute, value, error):
    case, machine = quick_case(4, source), host.machine
    monkeypatch.setattr(machine, attribute, value)
    checker = host.checked(4, "OP_SIGN", source, **host.key(case, source), **case.message())
    assert (machine.run(observer=checker), machine.err_bits) == (Stop.FAULT, error)
    assert checker.domains(0, DMEM_WINDOW_BYTES) == {1}


def test_r_and_z_are_revealed_only_after_every_check(host, k):
    assert reveals_in_order(host, quick_case(k, count=3))


@pytest.mark.parametrize("source", SOURCES)
def test_no_secret_steers_a_branch_or_an_address(host, source):
    """The set turns with the key's source."""
    k = 4 + 2 * SOURCES.index(source)
    case = quick_case(k, source, 2 if k == 4 else 1)
    inputs = host.signing(case, source)
    pairs = {name: value[0] for name, value in inputs.items() if isinstance(value, tuple)}
    secrets = [(f"{name}_s{i}", 0, len(share)) for name, share in pairs.items() for i in (0, 1)]
    taint = host.start_tainted(k, [*SIGN, source], inputs, secrets)
    assert host.resume(taint) == "OK"
    assert list(taint.findings({"sig": len(case.sig)})) == []


def test_nor_in_key_generation(host):
    taint = host.start_tainted(4, ["OP_KEYGEN"], {}, [])
    assert host.resume(taint) == "OK"
    outputs = {f"{name}_s{i}": size for name, size in [("seed", 32), ("sk", 800)] for i in (0, 1)}
    assert list(taint.findings(outputs | {"pk": 1312, "sk_public": 1760})) == []
