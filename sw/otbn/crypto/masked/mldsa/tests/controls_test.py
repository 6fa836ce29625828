# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The checks of secrets_test.py find each protection missing."""

import copy
import re

import pytest
from app_host import rows
from masked_host import CRYPTO
from masked_mldsa import SigningHost, quick_case, reveals_in_order
from mldsa_cases import SIGN

from otbn_tools.build import build_elf
from otbnsim.shares import Rule

# A gap, a clear, or the draw of a mask modulo q.
GUARD = re.compile(
    r"addi x0, x0, 0|csrrw x0, flags, x0|bn\.ldt 0\(x0\)|sw x0, 0\(x0\)|bn\.ldp.* x0\+\+|"
    r"sec\.(clear|rndq).*"
)


class Without:
    """A copy of a checker, to which one instruction does not exist. Stops at the first finding."""

    single_step = True

    def __init__(self, checker, pc):
        self.checker, self.pc = copy.copy(checker), pc
        for name, value in vars(checker).items():
            if isinstance(value, dict | list | set):
                setattr(self.checker, name, value.copy())

    def retired(self, machine, block):
        if block.start != self.pc:
            self.checker.retired(machine, block)
        return bool(self.checker.breaches)


@pytest.mark.parametrize("k", [4, 6])
def test_each_guard_is_removed_in_turn(host, k):
    """In the loops over vectors, each is needed. A routine may end by clearing more than it must,
    since it does not know what comes next."""
    machine, case = host.machine, quick_case(k, "KEY_SEED")
    text = {pc: machine.program.disassemble(pc) for pc in range(0, len(machine.program.imem), 4)}
    guards = {pc for pc in text if GUARD.fullmatch(" ".join(text[pc].split()))}
    checker = host.checked(k, *SIGN, "KEY_SEED", **host.signing(case, "KEY_SEED"))
    found, inner = {}, []
    while machine.step(checker) is None:
        if (pc := machine.pc) in guards and pc not in found:
            body = range(machine.state.loop_start, machine.state.loop_end + 4, 4)
            if pc in body and not any(text[each].startswith(("jal", "sec.clear")) for each in body):
                inner.append(pc)
            snapshot, without = machine.snapshot(), Without(checker, pc)
            machine.run(machine.cycles + (2000 if pc in inner else 500), without)
            found[pc] = {breach.rule for breach in without.checker.breaches}
            machine.restore(snapshot)
    assert checker.findings() == []
    assert len(inner) > 60
    assert [machine.program.describe(pc) for pc in inner if not found[pc]] == []
    assert sum(map(bool, found.values())) > 0.75 * len(found)
    assert set().union(*found.values()) >= {Rule.GAP, Rule.OVERWRITE, Rule.FLAGS, Rule.RAM}


@pytest.mark.parametrize("refresh", [True, False])
@pytest.mark.parametrize("source", ["KEY_DEFAULT", "KEY_SEED"])
def test_a_stored_key_must_be_refreshed(host, source, refresh):
    """Without their masks, the stored shares are still in DMEM, and the checker says so."""
    machine, inputs = host.machine, host.signing(quick_case(4, source), source)
    checker = host.checked(4, *SIGN, source, **inputs)
    while machine.pc != host.symbols["commit"]:
        if not refresh and machine.program.disassemble(machine.pc).endswith("urnd"):
            machine.skip()
        machine.step(checker)
    stored = rows(b"".join(inputs["sk" if source == "KEY_DEFAULT" else "seed"]))
    assert set(stored).isdisjoint(machine.dmem.rows) == refresh
    assert {breach.rule for breach in checker.breaches} == (set() if refresh else {Rule.REFRESH})


def test_z_revealed_before_its_check(tmp_path):
    """With a mark the order of the calls shows it, and without one the checker does."""
    check = "decide_z:\n"
    early = "addi x10, x_slot, 0\naddi x12, x0, 1\naddi x13, x0, 0\n"
    early += "la x11, w_vector+8*POLY_BYTES\njal x1, reveal_slot\n"
    source = (CRYPTO / "masked/mldsa/response.s").read_text().replace(check, early + check, 1)
    (tmp_path / "masked/mldsa").mkdir(parents=True)
    (tmp_path / "masked/mldsa/response.s").write_text(source.replace("mark_z,", "gap,"))
    elf = tmp_path / "early.elf"
    build_elf([CRYPTO / "masked/mldsa/mldsa_masked.s"], elf, includes=[tmp_path, CRYPTO])

    host, case = SigningHost(elf), quick_case(4)
    assert not reveals_in_order(host, case)
    checker = host.checked(4, *SIGN, **host.signing(case))
    while host.machine.pc != host.symbols["decide_z"]:
        host.machine.step(checker)
    assert {breach.rule for breach in checker.breaches} == {Rule.REVEAL}
