# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The share checker passes each sequence that keeps a rule, and fails it without its protection."""

import re

import pytest

from otbn_tools.build import build_elf
from otbnsim import Machine, Program
from otbnsim.shares import Rule, ShareChecker

# w0 and w1 hold the shares, and w31 is zero. x10 and x11 point to the shares, x12 to a neutral row,
# x13 to an input and x14 to spare rows.
PROLOGUE = """
la x10, s0 | la x11, s1 | la x12, neutral | la x13, input | la x14, spare
bn.ld w0, 0(x10) | bn.ld w31, 0(x12) | bn.ld w1, 0(x11) | bn.ld w31, 0(x12) | nop
"""
DATA = "".join(f" | {name}: .zero 64" for name in ("s0", "s1", "neutral", "input", "spare"))


@pytest.fixture
def check(tmp_path):
    def check(body, stored=False):
        source = f"{PROLOGUE} | {body} | ecall | .data {DATA}\n"
        (tmp_path / "test.s").write_text(source.replace(" | ", "\n"))
        build_elf([tmp_path / "test.s"], tmp_path / "test.elf")
        machine = Machine(Program.load(tmp_path / "test.elf"), masked=True)
        checker = ShareChecker(
            machine.program, [("s0", "s1", 64)], ["s0", "s1"] * stored, [("input", 32)]
        )
        machine.run(observer=checker)
        assert not machine.err_bits
        return checker

    return check


B2A = "sec.put w0, w2 | nop | sec.subq.kem.join w1, w31 | sec.get.s1 w3"
KEEP_ALL = "bn.not w9, w31"


# {safe/unsafe} marks the protection.
@pytest.mark.parametrize(
    ("rule", "body"),
    [
        (Rule.ONE_SHARE, "bn.addv.8s w2, w0, {w0/w1}"),
        (Rule.ONE_SHARE, "bn.movt {w1/w0} | nop | bn.qmult.kem w2, w1, tw"),
        (Rule.ONE_SHARE, "sec.put {w0/w1}, w31"),
        (Rule.ONE_SHARE, "mk.init | mk.xor.{s0/s1} w0, 0"),
        (Rule.ONE_SHARE, "mk.read.{s0/s1} w2, 0 | nop | bn.addv.8s w3, w2, w0"),
        (Rule.ONE_SHARE, f"sec.rndq.kem w2 | {B2A} | nop | bn.qadd.kem w4, w2, {{w31/w3}}"),
        (Rule.GAP, "bn.mov w2, w0 | {nop/} | bn.mov w3, w1"),
        (Rule.GAP, "bn.qadd.kem w2, w0, w0 | nop | {nop/} | bn.mov w3, w1"),
        (Rule.GAP, "sec.put w0, w31 | {nop/} | sec.add w1, w31"),
        (Rule.GAP, "bn.mov w4, w1 | {nop/} | sec.clear low"),
        (Rule.GAP, "bn.qadd.kem w4, w1, w1 | {nop/} | sec.rndq.kem w0"),
        (Rule.GAP, "bn.movt w0 | nop | bn.mov w4, w1 | {nop/} | bn.movt w31"),
        (Rule.RAM, "bn.ld w2, 0(x11) | {bn.ld w31, 0(x12)/nop} | nop | bn.ld w0, 0(x12)"),
        (Rule.OVERWRITE, "{sec.clear low/nop} | bn.ld w0, 0(x11)"),
        (Rule.OVERWRITE, "{bn.mov w0, w31/bn.xor w0, w0, w0} | nop | bn.mov w0, w1"),
        (Rule.OVERWRITE, "bn.movt w0 | {bn.movt w31/nop} | bn.movt w1"),
        (Rule.OVERWRITE, "{bn.st w31, 0(x10)/nop} | bn.st w1, 0(x10)"),
        (
            Rule.OVERWRITE,
            "bn.stp.8s w0, 4, x14++ | {bn.ldp.8s w2, 4, x12++/nop} | bn.stp.8s w1, 4, x14++",
        ),
        (
            Rule.OVERWRITE,
            f"{KEEP_ALL} | sec.keep x5, w2, w0, w9 | {{sec.keep x5, w2, w31, w9/nop}} | nop"
            " | sec.keep x5, w3, w1, w9",
        ),
        (Rule.FLAGS, "bn.or w2, w0, w0 | {csrrw x0, flags, x0/nop} | bn.or w3, w1, w1, FG1"),
        (Rule.RAM, "bn.ld w2, 0(x10) | {bn.ld w31, 0(x12)/nop} | bn.ld w3, 0(x11)"),
        (Rule.RAM, "bn.st w0, 0(x10) | {bn.st w31, 0(x12)/nop} | bn.st w1, 0(x11)"),
        (
            Rule.RAM,
            "bn.st w0, 0(x10) | bn.ldt 0(x12) | bn.st w31, 0(x12) | {bn.ldt 0(x12)/nop}"
            " | bn.st w1, 0(x11) | bn.ldt 0(x12)",
        ),
        (Rule.PLACE, "lw x5, 0({x12/x10})"),
        (Rule.PLACE, "kc.absorb {w31/w0}, 32"),
        (Rule.PLACE, "bn.wsrw mod, {w31/w1}"),
        (Rule.PLACE, "sec.keep x5, w2, w0, {w31/w0}"),
        (Rule.REVEAL, "sec.put w0, w31 | nop | {_reveal_1:/} sec.add.join w1, w31"),
        (Rule.REVEAL, f"{{sec.rndq.kem w2/bn.wsrr w2, urnd}} | {B2A}"),
        (Rule.REVEAL, f"sec.rndq.kem w2 | {B2A} | {{sec.rndq.kem w2/nop}} | {B2A}"),
        (Rule.REVEAL, f"sec.rndq.kem w2 | {{nop/bn.qadd.kem w4, w0, w2}} | {B2A}"),
        (
            Rule.REFRESH,
            "sec.rndq.kem w2 | bn.qadd.kem w0, w0, {w2/w31} | bn.ldt 0(x13)"
            " | bn.qmult.kem w3, w0, tw",
        ),
        (Rule.REFRESH, "{bn.wsrr w2, urnd/bn.mov w2, w31} | bn.xor w0, w0, w2 | mk.xor.s0 w0, 0"),
        (Rule.REFRESH, "{bn.wsrr w2, urnd/bn.mov w2, w31} | bn.xor w0, w0, w2 | sec.put w0, w31"),
        (
            Rule.REFRESH,
            "bn.wsrr w2, urnd | bn.wsrr w3, key_s0_l | {bn.xor w3, w3, w2/nop} | mk.xor.s0 w3, 0",
        ),
    ],
)
def test_rule(check, rule, body):
    safe, unsafe = (re.sub(r"\{(.*?)/(.*?)\}", side, body) for side in (r"\1", r"\2"))
    assert check(safe, rule is Rule.REFRESH).breaches == []
    assert [breach.rule for breach in check(unsafe, rule is Rule.REFRESH).breaches] == [rule]


def test_keys_and_marked_draws_are_shares(check):
    checker = check(
        "bn.wsrr w2, key_s1_h | bn.st w2, 0(x14) | bn.st w31, 0(x12)"
        " | _share_0_1: bn.wsrr w3, rnd | bn.st w3, 32(x14)"
    )
    spare = checker.program.address("spare")
    assert (checker.domains(spare, 32), checker.domains(spare + 32, 32)) == ({1}, {0})
    assert checker.breaches == []


def test_a_reveal_is_counted_and_a_finding_names_its_line(check):
    checker = check("sec.put w0, w31 | _reveal_1: sec.and.join w1, w31")
    assert list(checker.reveals.values()) == [1]
    (line,) = checker.findings()
    assert re.search(r"test.s:\d+.*sec.and.join.*before it used the other share \(rule 2\)", line)
