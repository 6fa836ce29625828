# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The masked configuration gives the plain formulas' shares and cycles."""

import hashlib
import random
import struct

import pytest
from plain_masked import PlainMasked, Refused

from otbn_tools.isa import load_isa
from otbnsim import ErrBits, Machine, Program, SimulatorError, Stop, keccak
from otbnsim.cli.standalone import main

ISA = load_isa()
MASKED = [name for name in ISA.insns if name not in ISA.insns_of("extended")]
JOIN_MASK = 0x0FF1FFF3
STOP_URND = "li x2, 1 | csrrw x0, urnd_ctrl, x2"


def word(name, **ops):
    insn = ISA.insns[name]
    return insn.encode({operand.name: 0 for operand in insn.operands} | ops)


def random_case(seed):
    """A program that ends at a refusal or after 150 instructions, its WDRs and its outcome."""
    rng = random.Random(seed)
    start = [rng.getrandbits(256) for _ in range(32)]
    plain = PlainMasked(start.copy(), [*keccak.round_constants()])
    plain.join_mask = JOIN_MASK
    words = [word("csrrw", csr=ISA.csrs["sec_join_mask"].address, grs1=31)]
    plain.tick()
    names = [*MASKED, *["sec.get"] * 5, *["bn.wsrr"] * 4, "bn.wsrw", "addi", "addi", "pause"]
    seen = []
    while len(words) < 150:
        name = rng.choice(names)
        refused = len(plain.open) == {"sec.get": 0}.get(
            name, 2 if "joined" in operands(name) else 9
        )
        rare = name in ("sec.clear", "mk.permute", "pause")
        if rng.random() < (0.995 if refused else 0.7 if rare else 0):
            continue
        if name == "pause":
            words += [word("loopi", iterations=120, bodysize=1), word("addi")]
            for _ in range(121):
                plain.run("addi", {})
            continue
        ops = {} if name == "addi" else {k: rng.choice(v) for k, v in operands(name).items()}
        words.append(word(name, **ops))
        try:
            plain.run(name, ops)
        except Refused:
            return words, start, seen, plain.cycle, ErrBits.MAI_SOFTWARE_ERROR
        seen.append((4 * len(words), plain.cycle - 1, plain.w.copy(), plain.x[2:31]))
    return [*words, word("ecall")], start, seen, plain.cycle, ErrBits(0)


def operands(name):
    few = {"wrs": (0, 1, 2, 3, 17), "wrd": (0, 1, 2, 3, 17), "grd": (0, 2, 3)}
    few["wsr"] = (2, 10, 11) if name == "bn.wsrr" else (10, 11)
    known = ISA.insns[name].operands if name in ISA.insns else ()
    return {each.name: few.get(each.kind) or each.legal_values() for each in known}


@pytest.mark.parametrize("seed", range(40))
def test_random_programs(seed):
    words, start, seen, cycles, errors = random_case(seed)
    program = Program(struct.pack(f"<{len(words)}I", *words))
    for single_steps in (True, False):
        m = Machine(program, masked=True)
        m["x31"], m.state.w[:] = JOIN_MASK, start
        for pc, cycle, w, x in seen if single_steps else ():
            while m.pc != pc:
                m.step()
                [m.inspect(unit) for unit in m.units if seed % 2]
            assert (m.state.cycle, m.state.w, m.state.x[2:31]) == (cycle, w, x), m.explain()
        m.run()
        assert (m.state.cycle, m.state.w, m.err_bits) == (cycles, seen[-1][2], errors)


def test_only_the_masked_configuration_has_them(machine):
    for name in MASKED:
        m = Machine(Program(struct.pack("<I", word(name))))
        assert (m.run(), m.err_bits) == (Stop.FAULT, ErrBits.ILLEGAL_INSN)
        assert f"{name} needs the masked configuration" in m.explain()
    assert machine("csrrs x2, sec_join_mask, x0 | ecall").run() is Stop.FAULT
    with pytest.raises(SimulatorError, match="includes the extension"):
        machine("ecall", extension=False, masked=True)


@pytest.mark.parametrize(
    ("source", "refused"),
    [
        ("li x2, 0x2f | csrrw x0, mai_ctrl, x2 | sec.put w0, w0", True),
        ("li x2, 0x2f | csrrw x0, mai_ctrl, x2 | loopi 16, 1 | nop | sec.add w0, w0", False),
        ("sec.add w0, w0 | csrrw x0, sec_join_mask, x0", True),
        ("sec.add w0, w0 | loopi 99, 1 | nop | bn.wsrw mai_in0_s0, w0", True),
        ("sec.add w0, w0 | li x2, 0x2f | csrrw x0, mai_ctrl, x2", True),
        ("sec.add w0, w0 | sec.get.s1 w0 | li x2, 0x2f | csrrw x0, mai_ctrl, x2", False),
    ],
)
def test_the_stream_and_mai_ctrl_exclude_each_other(machine, source, refused):
    m = machine(source + " | ecall", masked=True)
    m.run()
    assert m.err_bits == ErrBits.MAI_SOFTWARE_ERROR * refused


def test_a_stopped_generator_advances_while_an_operation_is_open(machine):
    work = "sec.rndq.kem w0 | sec.add w1, w2 | sec.get.s0 w3 | sec.get.s1 w4"
    stopped = machine(f"{STOP_URND} | {work} | loopi 9, 1 | nop | mk.init | ecall", masked=True)
    running = machine(f"nop | nop | {work} | ecall", masked=True)
    assert stopped.run() is running.run() is Stop.DONE
    # The cycle of sec.rndq itself is the only one before the end of the work with no advance.
    later = machine(f"nop | {work} | ecall", masked=True)
    later.run()
    assert (stopped["w0"], stopped["w3"]) == (running["w0"], later["w3"])


def test_a_restore_changes_the_masks_of_an_open_operation(machine):
    def mask_words(restore):
        m = machine(
            f"li x2, 4 | csrrw x0, urnd_ctrl, x2 | sec.add w1, w2 | loopi 9, 1 | nop | {restore}"
            " | sec.get.s0 w3 | ecall",
            masked=True,
        )
        m.run()
        return struct.unpack("<8I", m["w3"].to_bytes(32, "little"))

    # The word is written in step 10, so URND is new from step 12, which masks word 5.
    pairs = zip(mask_words("nop"), mask_words("bn.wsrw urnd_state, w0"), strict=True)
    assert [old == new for old, new in pairs] == [True] * 5 + [False] * 3


SHA3 = (
    "mk.init | mk.xor.s0 w0, 0 | mk.xor.s0 w1, 4 | mk.permute | mk.read.s0 w2, 0"
    " | mk.read.s1 w3, 0 | sec.rndq.dsa w4 | sec.add w0, w0 | sec.get.s0 w5 | ecall"
)


@pytest.mark.parametrize("zero_masks", [False, True])
def test_sha3_and_zero_masks(machine, zero_masks):
    m = machine(SHA3, masked=True)
    m.zero_masks = zero_masks
    m.start(garbage_seed=1)
    m.reseed(2)
    m["w0"], m["w1"] = int.from_bytes(b"abc\x06", "little"), 0x80 << 56
    assert m.run() is Stop.DONE
    assert (m["w2"] ^ m["w3"]).to_bytes(32, "little") == hashlib.sha3_256(b"abc").digest()
    assert [m[name] == 0 for name in ("w3", "w4", "w5")] == [zero_masks] * 3


def test_flags(build, capsys):
    assert main(["--masked", "--zero-masks", "--fail-on-fault", "--trace=-", build(SHA3)]) == 0
    out = capsys.readouterr().out
    assert "mk.permuting = 1" in out and "sec.open = 1" in out and "w04 = [0 0 0 0 0 0 0 0]" in out
    assert main(["--fail-on-fault", "test.elf"]) == 1
