# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The Python API, and the errors that a program can raise."""

import random
import struct
import tracemalloc
from pathlib import Path

import modexp
import modinv
import pytest

from otbn_tools.build import build_elf
from otbn_tools.isa import load_isa
from otbn_tools.registers import ErrBits
from otbnsim import Breakpoint, Machine, Program, SimulatorError, Stop, Watchpoint
from otbnsim.semantics import DEFINITIONS
from otbnsim.state import REGISTERS
from otbnsim.statistics import Statistics

DOUBLE = """
main: lw x10, %lo(value)(x0) | jal x1, double | wfi | store: sw x10, %lo(result)(x0) | ecall
double: add x10, x10, x10 | bn.add w0, w0, w0 | ret
.data | value: .word 21
.bss | result: .zero 4
"""


def test_every_instruction_is_defined():
    assert DEFINITIONS.keys() == load_isa().insns.keys()


def test_pause_resume_and_run_again(machine):
    m = machine(DOUBLE)
    for value in (21, 50):
        assert (m.run(), m.run()) == (Stop.PAUSED, Stop.DONE)
        assert (m.read_word("result"), m.cycles, m.insn_cnt) == (2 * value, 24, 8)
        with pytest.raises(SimulatorError, match="the run has ended"):
            m.run()
        m.write_word("value", 50)
        m.start()
    m.reload()
    assert m.read("value", 3) == b"\x15\0\0"
    with pytest.raises(SimulatorError, match="never written"):
        m.read_word("result")


def test_call(machine):
    m = machine(DOUBLE)
    assert m.call("double", x10=-1, w0=3) == 4
    assert m.call("double") == 4
    assert (m["x10"], m["w0"]) == (0xFFFFFFFC, 12)
    with pytest.raises(SimulatorError, match=r"main did not return \(paused\)"):
        m.call("main")


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (lambda m: m.call("dubble"), "no symbol 'dubble'; is it 'double'"),
        (lambda m: m.call("value"), "label of data"),
        (lambda m: m.call("double", x32=0), "no register 'x32'"),
        (lambda m: m.call("double", w0=1 << 256), "does not fit"),
        (lambda m: m.read("double", 4), "label of code"),
        (lambda m: m.write("value", b"abc"), "whole words"),
        (lambda m: m.write(0x7FFC, bytes(8)), "do not fit"),
        (lambda m: m.write_word("value", 1 << 32), "does not fit a word"),
        (lambda m: Program(bytes(6)), "not whole words"),
        (lambda m: m.jump(2), "no instruction at 0x2"),
    ],
)
def test_misuse(machine, action, message):
    with pytest.raises(SimulatorError, match=message):
        action(machine(DOUBLE))


def test_a_local_symbol_of_two_objects_is_refused(link):
    m = Machine(Program.load(link("ecall | .data | a: b: .word 1", ".data | .globl b | a: b:")))
    assert m.program.address("b") == 4
    with pytest.raises(SimulatorError, match="several objects have a local symbol 'a'"):
        m.read_word("a")


def test_step_break_and_watch(machine):
    m = machine(DOUBLE)
    assert (m.step(), m.pc, m["x10"]) == (None, 4, 21)
    assert m.run(observer=Breakpoint(m.program, "double")) is Stop.BREAK
    assert (m.pc, m["x10"]) == (m.program.symbols["double"], 21)
    assert m.run(observer=Watchpoint(m.program, "value")) is Stop.PAUSED
    watch = Watchpoint(m.program, "result")
    assert m.run(observer=watch) is Stop.BREAK
    assert (watch.pc, m.read_word("result")) == (m.program.symbols["store"], 42)
    assert m.step() is Stop.DONE


def test_cycle_limit_is_exact(machine):
    m = machine("li x2, 20000 | loop x2 | nop | nop | endloop | ecall")
    assert (m.run(30_000), m.cycles) == (Stop.LIMIT, 30_000)
    assert (m.run(40_016), m.cycles) == (Stop.LIMIT, 40_016)
    assert (m.run(40_017), m.cycles) == (Stop.DONE, 40_017)


def test_garbage_is_seeded(machine):
    m = machine("ecall")
    values = []
    for seed in (None, 1, 2, 1):
        m.start(seed)
        values.append([m[name] for name in ("x2", "w0", "acc", "mod", "tw", "sb")])
    assert not any(values[0]) and all(values[1]) and values[1] == values[3] != values[2]


def test_environment(machine):
    m = machine("bn.wsrr w0, rnd | bn.wsrr w1, key_s1_h | wfi | ecall")
    m.rnd, m.keys = iter([5]), (0, 7 << 256)
    assert (m.run(), m["w0"], m["w1"]) == (Stop.PAUSED, 5, 7)
    m.start()
    with pytest.raises(SimulatorError, match="reads RND more often"):
        m.run()
    m.rnd = iter([1, 2])
    for name, value, bits in [
        ("wfi_enabled", False, ErrBits.ILLEGAL_INSN),
        ("keys", None, ErrBits.KEY_INVALID),
        ("rnd_error", ErrBits.RND_FIPS_CHK_FAIL, ErrBits.RND_FIPS_CHK_FAIL),
    ]:
        setattr(m, name, value)
        m.start()
        assert (m.run(), m.err_bits) == (Stop.FAULT, bits)


@pytest.mark.parametrize(
    ("source", "bits", "retired", "cause"),
    [
        ("nop | lw x2, 2(x0)", 1, 1, "0x2 is outside DMEM or not a multiple of 4"),
        ("li x2, 0x8000 | bn.sid x0, 0(x2)", 1, 1, "0x8000 is outside DMEM"),
        ("jalr x2, x0, 5", 2, 0, "target 0x5"),
        ("jal x0, .-4", 2, 0, "target 0xfffffffc"),
        (".rept 4096 | nop | .endr", 2, 4095, "runs off the end"),
        ("ret", 4, 0, "stack is empty"),
        ("lw x2, 1(x1)", 4, 0, "stack is empty"),
        ("sw x1, 1(x0)", 5, 0, "stack is empty"),
        ("loopi 9, 1 | li x1, 1", 4, 9, "stack is full"),
        ("loopi 8, 1 | li x1, 1 | lw x1, 2(x0)", 1, 9, "not a multiple of 4"),
        ("loopi 8, 1 | li x1, 1 | lw x1, 0(x0) | .data | .word 0", 4, 9, "stack is full"),
        (".word 0", 8, 0, "0x00000000 is not an instruction"),
        ("csrrs x2, 0x7da, x0", 8, 0, "no CSR 0x7da"),
        ("bn.wsrr w0, 99", 8, 0, "no WSR 0x63"),
        ("li x2, 32 | bn.movr x0, x2", 8, 1, "no register w32"),
        ("loop x0, 1 | nop", 16, 0, "count is 0"),
        ("loopi 2, 1 | beq x0, x0, .+4 | ecall", 16, 1, "ends in a branch"),
        ("1: loopi 2, 3 | jal x0, 1b | nop | nop", 16, 16, "loop stack is full"),
    ],
)
def test_software_errors(machine, source, bits, retired, cause):
    m = machine(source)
    assert (m.run(), m.err_bits, m.insn_cnt) == (Stop.FAULT, bits, retired)
    assert cause in m.explain()


def test_a_program_may_fill_imem(machine):
    m = machine(".rept 4095 | addi x2, x2, 1 | .endr | ecall")
    assert (m.run(), m["x2"], m.pc) == (Stop.DONE, 4095, 0x3FFC)


def test_unwritten_word_is_explained(machine):
    m = machine(
        "main: jal x1, f | ecall | f: sw x0, 0(x0) | bn.lid x0, 0(x0) | .bss | key: .zero 32"
    )
    assert (m.run(), m.insn_cnt) == (Stop.FAULT, 0)
    assert m.explain().splitlines() == [
        "DMEM_INTG_VIOLATION: it loads a DMEM word that was never written: key+0x4",
        "  at f+0x4 (test.s:4): bn.lid x0, 0(x0)",
        "  called from main (test.s:1)",
    ]


def test_without_the_extension_its_instructions_are_illegal():
    for insn in load_isa().insns.values():
        if insn.pqc:
            word = insn.encode({op.name: op.legal_values()[0] for op in insn.operands})
            m = Machine(Program(struct.pack("<I", word)), extension=False)
            assert (m.run(), m.err_bits) == (Stop.FAULT, ErrBits.ILLEGAL_INSN)
            assert f"{insn.mnemonic} needs the extension" in m.explain()


def snapshot(m):
    return [m.cycles, m.insn_cnt, m.pc, m.err_bits, *m.state.stack, *map(m.state.get, REGISTERS)]


@pytest.mark.parametrize("seed", range(4))
def test_random_words_run_alike_as_blocks_and_as_steps(seed):
    rng = random.Random(seed)
    insns = list(load_isa().insns.values())
    for _ in range(100):
        sparse = (rng.getrandbits(32) & rng.getrandbits(32) for _ in range(8))
        words = [(i := rng.choice(insns)).match | bits & ~i.mask for bits in sparse]
        program = Program(struct.pack("<8I", *words).ljust(0x4000, b"\0"), rng.randbytes(0x8000))
        fast, slow = Machine(program), Machine(program)
        stop = fast.run(20_000)
        while (last := slow.step()) is None and slow.cycles < 20_000:
            pass
        assert (stop, snapshot(fast)) == (last or Stop.LIMIT, snapshot(slow))


def test_modular_exponentiation(tmp_path):
    build_elf([Path(modexp.__file__).with_suffix(".s")], tmp_path / "modexp.elf")
    assert modexp.exponentiate(Machine(Program.load(tmp_path / "modexp.elf")), 1) > 1_000_000


def test_modular_inversion(tmp_path):
    build_elf([Path(modinv.__file__).with_suffix(".s")], tmp_path / "modinv.elf")
    assert modinv.invert(Machine(Program.load(tmp_path / "modinv.elf")), 1) > 300_000


def test_a_fault_shows_the_flags_that_its_block_would_overwrite(machine):
    m = machine("bn.subi w0, w0, 1 | lw x2, 1(x0) | bn.addi w1, w1, 0 | ecall")
    assert (m.run(), m["fg0"]) == (Stop.FAULT, 0b0111)


@pytest.mark.parametrize("write", ["bn.mov w0, w2", "li x2, 2 | bn.movr x0, x2"])
def test_a_factor_that_changes_within_a_block_is_read_again(machine, write):
    m = machine(f"bn.mulqacc.z w0.0, w0.0, 0 | {write} | bn.mulqacc w0.0, w0.0, 0 | ecall")
    m["w0"], m["w2"] = 3, 4
    assert (m.run(), m["acc"]) == (Stop.DONE, 25)


def test_acc_wraps_within_a_block(machine):
    m = machine("bn.not w0, w0 | bn.mulqacc.z w0.0, w0.1, 128 | bn.mulqacc w0.2, w0.3, 128 | ecall")
    assert (m.run(), m["acc"]) == (Stop.DONE, (2 * (2**64 - 1) ** 2 << 128) % 2**256)


def test_memory_does_not_grow_with_the_run(machine):
    m = machine(
        "1: jal x1, f | loopi 5 | kc.absorb w0, 32 | endloop | kc.init sha3_256 | jal x0, 1b"
        " | f: bn.st w0, 0(x0) | ret"
    )
    statistics = Statistics(m.program)
    m.run(30_000, statistics)
    m.start()  # from here on, no block is compiled
    tracemalloc.start()
    m.run(100_000, statistics)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 20_000
