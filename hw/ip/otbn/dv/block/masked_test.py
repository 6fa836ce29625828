# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The masked configuration's two units: across pauses and runs, misused, and under faults."""

import hashlib
import struct

import pytest
from programs import run

from otbn_tools.registers import Cmd, Ctrl, ErrBits, Reg, Status
from otbn_tools.registers import FatalAlertCause as Cause

# DMEM's first rows are two shares of a, two of b, and two of the result.
LOAD = "".join(f"bn.ld w{row}, {32 * row}(x0)\n" for row in range(4))
STORE = "bn.st w4, 128(x0)\nbn.st w5, 160(x0)\n"
LAUNCH = "sec.put w0, w2\nsec.add w1, w3\n"
FETCH = "sec.get.s0 w4\nsec.get.s1 w5\n"

# SHA3-256 of a, with the padding's two bytes in DMEM's rows 6 and 7.
ABSORB = """
    mk.init
    mk.xor.s0 w0, 0
    mk.xor.s1 w1, 0
    bn.ld w6, 192(x0)
    bn.ld w7, 224(x0)
    mk.xor.s0 w6, 1
    mk.xor.s1 w7, 4
    mk.permute
"""
SQUEEZE = "mk.read.s0 w4, 0\nmk.read.s1 w5, 0\n"
PADDING = b"\x06".ljust(32, b"\0") + (bytes(7) + b"\x80").ljust(32, b"\0")


def joined(host, row):
    first, second = (host.read_bytes(Reg.DMEM + 32 * at, 32) for at in (row, row + 1))
    return bytes(x ^ y for x, y in zip(first, second, strict=True))


def total(host):
    a, b = (struct.unpack("<8I", joined(host, row)) for row in (0, 2))
    return struct.pack("<8I", *((x + y) % 2**32 for x, y in zip(a, b, strict=True)))


def digest(host):
    return hashlib.sha3_256(joined(host, 0)).digest()


each_unit = pytest.mark.parametrize(
    ("begin", "end", "expected"),
    [(LAUNCH, FETCH, total), (ABSORB, SQUEEZE, digest)],
    ids=["sec", "mk"],
)


@pytest.fixture
def block(host, rng):
    host.write(Reg.CTRL, Ctrl.WFI_ENABLED)
    host.write_bytes(Reg.DMEM, rng.randbytes(192) + PADDING)
    return host


@each_unit
@pytest.mark.parametrize("wait", ["nop", "wfi", "bn.wsrr w8, rnd"])
def test_results_are_right_across_a_wait_and_in_new_shares(block, begin, end, expected, wait):
    """MASKED.DATA_REG.MASKING"""
    seen = set()
    for _ in range(2):
        if run(block, f"{LOAD}{begin}nop\n{wait}\n{end}{STORE}ecall") == Status.PAUSED:
            block.tick(60)
            block.run(Cmd.RESUME)
        assert (block.err_bits, joined(block, 4)) == (0, expected(block))
        seen.add(block.read_bytes(Reg.DMEM + 128, 32))
    assert len(seen) == 2


@each_unit
@pytest.mark.parametrize("cycles", [1, 10, 40])
def test_a_run_may_end_while_a_unit_works(block, begin, end, expected, cycles):
    assert run(block, f"{LOAD}{begin}loopi {cycles}, 1\nnop\necall") == Status.IDLE
    assert (run(block, f"{LOAD}{begin}{end}{STORE}ecall"), block.err_bits) == (Status.IDLE, 0)
    assert joined(block, 4) == expected(block)


def test_a_run_begins_with_no_join_mask_and_an_empty_state(block):
    run(block, f"{LOAD}li x2, -1\ncsrrw x0, sec_join_mask, x2\n{ABSORB}ecall")
    run(block, f"{SQUEEZE}{STORE}csrrs x2, sec_join_mask, x0\nsw x2, 192(x0)\necall")
    assert block.read_bytes(Reg.DMEM + 128, 68) == bytes(68)


@pytest.mark.parametrize(
    "misuse",
    [
        "sec.get.s0 w4",
        3 * LAUNCH,
        f"{LAUNCH}csrrw x0, sec_join_mask, x0",
        f"{LAUNCH}bn.wsrw mai_in0_s0, w0",
        "li x2, 0x2f\ncsrrw x0, mai_ctrl, x2\nsec.put w0, w2",
    ],
    ids=["nothing open", "three open", "join mask", "stock input", "stock busy"],
)
def test_misuse_is_a_software_error(block, misuse):
    assert run(block, f"{LOAD}{misuse}\necall") == Status.IDLE
    assert block.err_bits == ErrBits.MAI_SOFTWARE_ERROR


@pytest.mark.parametrize("running", ["", LAUNCH + ABSORB], ids=["idle", "busy"])
def test_a_flipped_bit_of_the_controls_locks(block, rng, running):
    """MASKED.CTRL.REDUN"""
    run(block, f"{LOAD}{running}wfi\necall")
    checkpoint = block.save()
    for pattern in ("*.u_sec.u_sequencer.*", "*.u_sec.u_join_mask.*", "*.u_mk.u_sequencer.*"):
        for register in block.find(pattern):
            for bit in rng.sample(range(register.width), 5):
                block.restore(checkpoint)
                block.flip(register, bit)
                assert Cause.BAD_INTERNAL_STATE in block.lock_cause(), (register.name, bit)


@pytest.mark.parametrize("index", range(6))
def test_a_flipped_bit_of_an_operand_or_a_result_locks(block, rng, index):
    waiting = "loopi 20, 1\nnop\n" if index >= 4 else ""
    run(block, f"{LOAD}{LAUNCH}{waiting}wfi\n{FETCH}ecall")
    (register,) = block.find(f"*.u_mai.gen_wsrs[{index}].*wsr_q")
    block.flip(register, 7 * 39 + rng.randrange(39))
    assert block.run(Cmd.RESUME) == Status.LOCKED
    assert block.err_bits == ErrBits.REG_INTG_VIOLATION


@pytest.mark.parametrize(
    "pattern", ["state_q", "below_q", "u_chi.*.u_stage.*", "u_chi.*.u_parity.*"]
)
def test_a_flipped_bit_of_the_keccak_state_locks_before_it_is_read(block, rng, pattern):
    """MASKED.DATA_REG.INTEGRITY: before a permutation, in each kind of its cycles, and after it."""
    reads = "".join(f"mk.read.s{share} w4, {row}\n" for share in (0, 1) for row in range(7))
    wait = "loopi 4, 1\nnop\n"
    program = f"{LOAD}{ABSORB}{SQUEEZE}wfi\n{wait}mk.permute\n{SQUEEZE}{wait}{reads}ecall"
    assert run(block, program) == Status.PAUSED
    block.start(Cmd.RESUME)
    checkpoint = block.save()
    for register in block.find(f"*.u_mk.*{pattern}"):
        for cycle in (*range(2, 22), *range(122, 138)):
            block.restore(checkpoint)
            block.tick(cycle)
            block.flip(register, bit := rng.randrange(register.bits))
            assert block.finish() == Status.LOCKED, (register.name, bit, cycle)
