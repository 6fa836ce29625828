# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The masking accelerator (MAI): its results, its errors, and what a run leaves of it."""

import struct

import pytest
from programs import load, run

from otbn_tools.registers import Cmd, Ctrl, ErrBits, Reg, Status
from otbn_tools.registers import FatalAlertCause as Cause

ADD, ADD_MOD, A2B, B2A = 23, 12, 11, 16
BUSY, INPUT_READY = 1, 2
INPUTS = ("mai_in0_s0", "mai_in0_s1", "mai_in1_s0", "mai_in1_s1")
RESULTS = ("mai_res_s0", "mai_res_s1")
Q = 8380417

every_operation = pytest.mark.parametrize("op", [ADD, ADD_MOD, A2B, B2A])

# DMEM's rows are the four inputs, MOD, and the two results.
LOAD = "".join(
    f"bn.lid x0, {32 * row}(x0)\nbn.wsrw {wsr}, w0\n" for row, wsr in enumerate((*INPUTS, "mod"))
)
AWAIT = f"1: csrrs x2, mai_status, x0\nandi x2, x2, {BUSY}\nbne x2, x0, 1b\n"
STORE = "".join(
    f"bn.wsrr w0, {wsr}\nbn.sid x0, {32 * row}(x0)\n" for row, wsr in enumerate(RESULTS, 5)
)


def control(value):
    return f"li x2, {value}\ncsrrw x0, mai_ctrl, x2\n"


def start(op):
    return control(op << 1 | 1)


def give_inputs(host, rng, op, q=Q):
    """Returns the eight unmasked results that they must give."""
    lanes, expected = [], []
    for _ in range(8):
        x, y, m, n = rng.randrange(q), rng.randrange(q), rng.getrandbits(32), rng.getrandbits(32)
        b = (y - q) % 2**32
        lanes.append((x, y, m, n) if op == A2B else (x ^ m, m, b ^ n, n))
        expected.append({ADD: (x + b) % 2**32, B2A: x}.get(op, (x + y) % q))
    rows = [*zip(*lanes, strict=True), (q, *[0] * 7)]
    host.write_bytes(Reg.DMEM, b"".join(struct.pack("<8I", *row) for row in rows))
    return expected


def shares(host):
    return [struct.unpack("<8I", host.read_bytes(Reg.DMEM + 32 * row, 32)) for row in (5, 6)]


def unmasked(host, op, q=Q):
    return [(a + b) % q if op == B2A else a ^ b for a, b in zip(*shares(host), strict=True)]


def assert_works(host, rng, op, q=Q):
    expected = give_inputs(host, rng, op, q)
    assert (run(host, f"{LOAD}{start(op)}{AWAIT}{STORE}ecall"), host.err_bits) == (Status.IDLE, 0)
    assert unmasked(host, op, q) == expected


@pytest.fixture
def pausing(host):
    host.write(Reg.CTRL, Ctrl.WFI_ENABLED)
    return host


@every_operation
def test_results_are_right_and_their_shares_new_in_each_run(host, rng, op):
    """MAI.DATA_REG.MASKING"""
    assert_works(host, rng, op)
    first, expected = shares(host), unmasked(host, op)
    host.run()
    assert unmasked(host, op) == expected
    for before, now in zip(first, shares(host), strict=True):
        assert all(a != b for a, b in zip(before, now, strict=True))


def test_b2a_is_right_when_its_mask_is_zero(host, rng):
    """With q = 7, OpenTitan's is then wrong for every value but 0."""
    telling = 0
    for _ in range(4):
        assert_works(host, rng, B2A, q=7)
        telling += sum(mask == 0 and rest != 0 for mask, rest in zip(*shares(host), strict=True))
    assert telling


@every_operation
@pytest.mark.parametrize("wait", ["wfi", "bn.wsrr w1, rnd"])
def test_an_operation_outlasts_a_pause_or_a_wait_for_edn(pausing, rng, op, wait):
    expected = give_inputs(pausing, rng, op)
    if run(pausing, f"{LOAD}{start(op)}nop\n{wait}\n{AWAIT}{STORE}ecall") == Status.PAUSED:
        pausing.run(Cmd.RESUME)
    assert (pausing.err_bits, unmasked(pausing, op)) == (0, expected)


MISUSES = {
    **{f"{wsr} too early": f"{start(ADD)}bn.wsrw {wsr}, w0" for wsr in INPUTS},
    "reserved bit 6": control(1 << 6 | ADD << 1),
    "reserved bit 31": control(1 << 31),
    "start while busy": start(ADD) + start(ADD),
    "the same operation while busy": start(A2B) + "nop\n" * 10 + control(A2B << 1),
}


@pytest.mark.parametrize("misuse", MISUSES)
def test_misuse_is_a_software_error(host, rng, misuse):
    give_inputs(host, rng, ADD)
    assert run(host, f"{LOAD}{MISUSES[misuse]}\necall") == Status.IDLE
    host.tick(100)
    assert (host.err_bits, host["recov.handshakes"]) == (ErrBits.MAI_SOFTWARE_ERROR, 1)
    assert_works(host, rng, A2B)


def test_what_comes_close_to_misuse_is_none(host, rng):
    give_inputs(host, rng, ADD)
    late_input = "nop\n" * 8 + f"bn.wsrw {INPUTS[0]}, w0\n"
    early_result = f"bn.wsrw {RESULTS[0]}, w0\ncsrrw x0, mai_status, x2\n"
    program = f"{control(1 << 1)}{start(A2B)}{late_input}{AWAIT}{start(ADD)}{early_result}"
    assert (run(host, f"{LOAD}{program}ecall"), host.err_bits) == (Status.IDLE, 0)


def test_ctrl_can_make_misuse_fatal(host):
    host.write(Reg.CTRL, Ctrl.SOFTWARE_ERRS_FATAL)
    assert run(host, f"{control(1 << 6)}ecall") == Status.LOCKED
    assert host.err_bits == ErrBits.MAI_SOFTWARE_ERROR | ErrBits.FATAL_SOFTWARE


def test_starting_an_unknown_operation_is_fatal(host):
    assert run(host, f"{start(1)}ecall") == Status.LOCKED
    assert host.err_bits == ErrBits.MAI_SOFTWARE_ERROR | ErrBits.REG_INTG_VIOLATION


@pytest.mark.parametrize(
    ("op", "q", "cycles"), [(ADD, Q, 0), (A2B, Q, 9), (B2A, Q, 18), (B2A, 0, 99)]
)
def test_a_run_may_end_in_an_operation(host, rng, op, q, cycles):
    """With q = 0, B2A would go on for ever."""
    give_inputs(host, rng, op)
    host.write(Reg.DMEM + 32 * 4, q)
    status = "csrrs x2, mai_status, x0\nsw x2, 0(x0)\n"
    assert run(host, LOAD + start(op) + "nop\n" * cycles + status + "ecall") == Status.IDLE
    assert (host.err_bits, host.read(Reg.DMEM) & BUSY) == (0, BUSY)
    run(host, f"{status}csrrs x2, mai_ctrl, x0\nsw x2, 4(x0)\necall")
    assert host.read_bytes(Reg.DMEM, 8) == struct.pack("<2I", INPUT_READY, ADD << 1)
    assert_works(host, rng, B2A)


def test_the_first_lane_is_random(host, rng):
    """The program reads the result when one lane of it has arrived."""
    give_inputs(host, rng, ADD)
    clear = f"bn.xor w1, w1, w1\nbn.wsrw {RESULTS[0]}, w1\n"
    peek = clear + start(ADD) + "nop\n" * 8 + f"bn.wsrr w0, {RESULTS[0]}\n{AWAIT}"
    load(host, f"{LOAD}{peek}bn.sid x0, 160(x0)\n{peek}bn.sid x0, 192(x0)\necall")
    orders = []
    for _ in range(8):
        host.run()
        ((first,), (second,)) = ([i for i, lane in enumerate(row) if lane] for row in shares(host))
        orders.append((first, second))
    assert all(len(set(lanes)) > 2 for lanes in zip(*orders, strict=True))
    assert any(first != second for first, second in orders)


@every_operation
def test_a_flipped_bit_of_an_operand_locks_if_it_is_used(pausing, rng, op):
    """MAI.DATA_REG.INTEGRITY"""
    give_inputs(pausing, rng, op)
    run(pausing, f"{LOAD}wfi\n{start(op)}{AWAIT}ecall")
    checkpoint = pausing.save()
    for index in range(len(INPUTS)):
        (register,) = pausing.find(f"*.u_mai.gen_wsrs[{index}].*wsr_q")
        for lane in (0, rng.randrange(1, 7), 7):
            pausing.restore(checkpoint)
            pausing.flip(register, 39 * lane + rng.randrange(39))
            pausing.run(Cmd.RESUME)
            used = index < 2 or op in (ADD, ADD_MOD)
            assert pausing.fatal_cause == used * Cause.REG_INTG_VIOLATION, (index, lane)


@pytest.mark.parametrize("op", [ADD_MOD, A2B, B2A])
def test_a_flipped_bit_of_q_locks(pausing, rng, op):
    give_inputs(pausing, rng, op)
    run(pausing, f"{LOAD}{start(op)}wfi\n{AWAIT}ecall")
    pausing.flip(*pausing.find("*.mod_q"), rng.randrange(39))
    pausing.start(Cmd.RESUME)
    assert pausing.lock_cause() == Cause.REG_INTG_VIOLATION


@pytest.mark.parametrize(("index", "wsr"), list(enumerate(INPUTS + RESULTS)))
def test_a_flipped_bit_of_a_register_that_is_read_locks(pausing, rng, index, wsr):
    give_inputs(pausing, rng, ADD)
    run(pausing, f"{LOAD}{start(ADD)}{AWAIT}wfi\nbn.wsrr w0, {wsr}\necall")
    (register,) = pausing.find(f"*.u_mai.gen_wsrs[{index}].*wsr_q")
    pausing.flip(register, rng.randrange(register.width))
    assert pausing.run(Cmd.RESUME) == Status.LOCKED
    assert pausing.err_bits == ErrBits.REG_INTG_VIOLATION


@pytest.mark.parametrize("running", ["", start(B2A)], ids=["idle", "busy"])
def test_a_flipped_bit_of_the_controls_locks(pausing, rng, running):
    """MAI.CTRL.REDUN"""
    give_inputs(pausing, rng, B2A)
    run(pausing, f"{LOAD}{running}wfi\necall")
    checkpoint = pausing.save()
    for pattern in ("*.u_mai.u_op.*", "*.u_mai.u_sequencer.*", "*.u_mai.u_bad.*"):
        for register in pausing.find(pattern):
            for bit in rng.sample(range(register.width), min(register.width, 6)):
                pausing.restore(checkpoint)
                pausing.flip(register, bit)
                assert Cause.BAD_INTERNAL_STATE in pausing.lock_cause(), (register.name, bit)


@pytest.mark.parametrize("pattern", ["*.half_sum", "*.m_q"])
def test_a_flipped_bit_that_waits_in_the_ring_locks(pausing, rng, pattern):
    """These carry their parity along, and it is checked only where they leave."""
    give_inputs(pausing, rng, B2A)
    run(pausing, f"{LOAD}{start(B2A)}loopi 9, 1\nnop\nwfi\n{AWAIT}{STORE}ecall")
    checkpoint = pausing.save()
    for register in pausing.find(pattern):
        for bit in rng.sample(range(register.bits), 4):
            pausing.restore(checkpoint)
            pausing.flip(register, bit)
            assert pausing.run(Cmd.RESUME) == Status.LOCKED, (register.name, bit)
