# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""What the lockstep comparison leaves out: fatal errors, URND, and the bench's own limits."""

import otbn_bench
import pytest

from otbn_tools.build import build_elf
from otbn_tools.registers import ErrBits
from otbnsim import Machine, Program
from otbnsim.errors import SimulatorError
from otbnsim.machine import DEFAULT_RND


@pytest.fixture
def run(tmp_path):
    """Runs statements that are split by ' | '. Only the first row and word of DMEM are written."""

    def run(source, **options):
        (tmp_path / "test.s").write_text(source.replace(" | ", "\n") + "\n.data\n.zero 36\n")
        build_elf([tmp_path / "test.s"], tmp_path / "test.elf")
        machine = Machine(Program.load(tmp_path / "test.elf"))
        return otbn_bench.run(machine.program.imem, machine.dmem, **options)

    return run


@pytest.mark.parametrize(
    "source",
    [
        "lw x2, 36(x0) | add x3, x2, x2",
        "bn.lid x0, 32(x0) | bn.add w1, w0, w0",
        "bn.ld w0, 32(x0) | bn.mov w1, w0",
        "bn.ld w0, 32(x0)",
        "bn.ld w0, 32(x0) | wfi",
        "bn.ldt 32(x0) | bn.qaddt.kem w0, w0, tw",
        "li x2, 32 | bn.ct.dsa w0, w1, tw, x2++ | bn.ct.dsa w2, w3, tw",
        "li x2, 30 | bn.ldp.8s w0, 4, x2++",
    ],
)
def test_a_word_that_was_never_written_is_fatal(run, source):
    registers = run(source + " | ecall").registers
    assert (registers["ERR_BITS"], registers["INSN_CNT"]) == (ErrBits.DMEM_INTG_VIOLATION, 0)


def test_a_word_load_checks_no_other_word(run):
    assert run("lw x2, 32(x0) | ecall").registers["ERR_BITS"] == 0


@pytest.mark.parametrize("extension", [True, False])
def test_running_past_the_program_is_fatal(run, extension):
    assert run("nop", extension=extension).registers["ERR_BITS"] == ErrBits.IMEM_INTG_VIOLATION


@pytest.mark.parametrize("multiply", ["mulv.8s", "mulvm.8s", "mulvl.8s", "mulvml.8s"])
def test_urnd_never_repeats_and_a_vector_multiply_leaves_it_in_acc(run, multiply):
    lane = ", 3" if "l.8s" in multiply else ""
    registers = run(
        f"bn.wsrr w1, urnd | bn.wsrr w2, urnd | bn.{multiply} w0, w0, w0{lane} | bn.wsrr w3, acc"
        " | csrrs x2, urnd, x0 | csrrs x3, urnd, x0 | ecall"
    ).registers
    values = {registers[name] for name in ("w1", "w2", "w3")}
    assert len(values) == 3
    assert all(80 < value.bit_count() < 176 for value in values)
    assert registers["x2"] != registers["x3"]


def test_waits_for_rnd_are_not_counted_and_csrrw_to_x0_does_not_read(run):
    result = run(
        "csrrw x0, rnd, x0 | csrrw x0, rnd_prefetch, x0 | bn.wsrr w0, rnd | bn.wsrr w1, rnd | ecall"
    )
    assert (result.registers["w0"], result.registers["w1"]) == (DEFAULT_RND, DEFAULT_RND)
    assert result.cycles == 5 + 13


def test_cycle_limit(run):
    result = run("li x2, 5 | 1: jal x0, 1b", max_cycles=100)
    assert (result.finished, result.registers["x2"], result.registers["STOP_PC"]) == (False, 5, 4)


def test_an_image_that_does_not_fit_is_refused():
    with pytest.raises(SimulatorError, match="16388 bytes"):
        otbn_bench.run(bytes(16388), Machine(Program(bytes(4))).dmem)
