# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Profiles, statistics and coverage, on a program whose cycles are counted in its comments."""

import pytest

from otbnsim import Profile, Stall, Stop
from otbnsim.coverage import lcov
from otbnsim.statistics import Statistics

SOURCE = """main:
  loopi 3               # 1
    jal x1, outer       # 3 * 2
    nop                 # 3
  endloop
  jal x1, inner         # 2
  ecall                 # 1
  li x2, 0x12345678
outer:
  kc.init shake128      # 1
  kc.pad 0x1f           # 1
  kc.uniform.kem w0     # 1, the permutation, and a second chunk
  jal x1, inner         # 2
  ret                   # 2
inner:
  bn.qadd.kem w1, w1, w1  # 1
  bn.mov w2, w1         # 1, and the interlock
  ret                   # 2"""


@pytest.fixture(params=[False, True], ids=["blocks", "steps"])
def run(machine, request):
    m = machine(SOURCE)
    statistics = Statistics(m.program)
    statistics.single_step = request.param
    assert m.run(observer=statistics) is Stop.DONE
    return m, statistics


def test_functions(run):
    m, profile = run
    costs = profile.functions()
    keccak = costs["outer"].exclusive.stalls[Stall.KECCAK]
    assert keccak in (3 * 12, 3 * 24)
    assert [(n, c.calls, c.inclusive.cycles, c.exclusive.cycles) for n, c in costs.items()] == [
        ("main", 0, m.cycles - 13, 13),
        ("outer", 3, 24 + keccak + 15, 24 + keccak),
        ("inner", 4, 20, 20),
    ]
    assert costs["outer"].exclusive.stalls[Stall.STEPS] == 3
    assert +costs["inner"].exclusive.stalls == {Stall.INTERLOCK: 4, Stall.MULTICYCLE: 4}
    assert profile.table().splitlines()[4].split() == ["inner", "4", "20", "20", "12", "4", "4"]
    assert profile.listing("inner").splitlines()[3].split() == (
        ["test.s:17", "bn.mov", "w2,", "w1", "8", "4", "4"]
    )


def test_folded_stacks(run):
    m, profile = run
    stacks = dict(line.split() for line in profile.folded_stacks())
    assert (stacks["main;inner"], stacks["main;outer;inner;[interlock]"]) == ("3", "3")
    assert sum(map(int, stacks.values())) == m.cycles - 13


def test_statistics(run):
    m, statistics = run
    report = statistics.report(m)
    rows = [line.split() for line in report.splitlines()]
    assert ["jal", "7"] in rows and ["bn.mov", "4"] in rows
    basic, extended = report.split("Basic blocks")[1].split("Function")[0].split("Extended")
    assert basic.split("-\n")[1].split() == ["1", "10", "2", "1", "3", "4", "4", "3"]
    assert extended.split("-\n")[1].split() == ["36", "1"]
    assert "Function inner\n  caller: main, 1 times\n  caller: outer, 3 times\n" in report
    assert "Loops: 1\nLoop body length (instructions): min: 2, max: 2, avg: 2.00\n" in report


def test_coverage(run):
    lines = "".join(lcov(run[1])).splitlines()
    assert lines[:6] == ["SF:test.s", "DA:2,1", "DA:3,3", "DA:4,3", "DA:6,1", "DA:7,1"]
    assert (lines[6], lines[-2:]) == ("DA:8,0", ["DA:18,4", "end_of_record"])


def test_a_profile_adds_up_calls_and_faulting_runs(machine):
    m = machine(
        ".globl g | f: nop | jal x1, g | ret | g: nop | lw x2, 0(x10) | ret | .data | .word 0"
    )
    profile = Profile(m.program)
    m.call("f", observer=profile)
    m.enter("f")
    m["x10"] = 1
    assert m.run(observer=profile) is Stop.FAULT
    m.call("g", x10=0, observer=profile)
    assert {path: cost.cycles for path, cost in profile.paths().items()} == {
        ("f",): 5 + 3,
        ("f", "g"): 5 + 1,
        ("g",): 5,
    }
