# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""URND's control registers under the host's switch, and its generator between runs."""

import pytest
from programs import run

from otbn_tools.registers import Cmd, Ctrl, ErrBits, Reg, Status
from otbn_tools.registers import FatalAlertCause as Cause

STOP, START, RESTORE = 1, 2, 4
ENABLED, STOPPED, RESTORING = 1, 2, 4
SIZES = 32 << 26 | 177 << 16  # the rest of urnd_status
SEED_WORDS = 6

# The simulator's seed, and the state and the output's low word that OpenTitan has a cycle later.
SEED = [0x11111111 * n for n in range(1, 7)]
STATE_1, OUTPUT_1 = 0x189704B81C5C9D84F3A9A7136921BA45823C7FB72CEF5, 0x7776EEEF


def command(bits):
    return f"li x2, {bits}\ncsrrw x0, urnd_ctrl, x2\n"


def store(row, wsr):
    return f"bn.wsrr w0, {wsr}\nbn.sid x0, {32 * row}(x0)\n"


def store_status(row):
    return f"csrrs x2, urnd_status, x0\nsw x2, {32 * row}(x0)\n"


def restore(words=SEED_WORDS):
    """Stops the generator, and gives it the first words of DMEM's row 0."""
    next_word = "bn.wsrw urnd_state, w0\nbn.rshi w0, w0, w0 >> 32\n"
    return command(STOP | RESTORE) + "bn.lid x0, 0(x0)\n" + next_word * words


def row(host, index):
    return int.from_bytes(host.read_bytes(Reg.DMEM + 32 * index, 32), "little")


@pytest.fixture
def enabled(host):
    host.write(Reg.CTRL, Ctrl.URND_CTRL_ENABLED | Ctrl.WFI_ENABLED)
    return host


@pytest.mark.parametrize(
    ("wsr", "bits", "first"), [("urnd_state", 256, STATE_1), ("urnd", 32, OUTPUT_1)]
)
def test_a_run_begins_at_edns_seed_however_slow_edn_is(enabled, wsr, bits, first):
    enabled["urnd.max_delay"] = 20
    enabled.script_urnd(SEED)
    assert run(enabled, store(0, wsr) + "ecall") == Status.IDLE
    assert row(enabled, 0) % 2**bits == first


@pytest.mark.parametrize("on", [False, True], ids=["off", "on"])
def test_the_hosts_switch_decides_whether_a_program_can_repeat_bits(host, rng, on):
    host.write(Reg.CTRL, Ctrl.URND_CTRL_ENABLED * on)
    seed = rng.getrandbits(177)
    host.write_bytes(Reg.DMEM, seed.to_bytes(32, "little"))
    program = store_status(1)
    for first in (2, 5):
        program += restore() + store_status(first) + store(first + 1, "urnd_state")
        program += store(first + 2, "urnd")
    assert (run(host, program + "ecall"), host.err_bits) == (Status.IDLE, 0)
    statuses = [host.read(Reg.DMEM + 32 * index) for index in (1, 2, 5)]
    assert statuses == [SIZES | on * bits for bits in (ENABLED, *[ENABLED | STOPPED] * 2)]
    assert row(host, 3) == row(host, 6) == seed * on
    assert (row(host, 4) == row(host, 7)) == on


def test_a_stopped_generator_stays_put_through_a_pause(enabled):
    program = command(STOP) + store(0, "urnd_state") + "wfi\nnop\n" + store(1, "urnd_state")
    run(enabled, program + command(START) + store(2, "urnd_state") + "ecall")
    enabled.tick(100)
    assert enabled.run(Cmd.RESUME) == Status.IDLE
    assert row(enabled, 0) == row(enabled, 1) != row(enabled, 2)


@pytest.mark.parametrize("words", range(SEED_WORDS + 1))
@pytest.mark.parametrize("ending", ["ecall", "unimp"])
def test_a_run_that_ends_in_a_restore_leaves_edn_the_missing_words(enabled, rng, words, ending):
    enabled.write_bytes(Reg.DMEM, rng.randbytes(32))
    before = enabled["urnd.answers"]
    assert run(enabled, restore(words) + store_status(1) + ending) == Status.IDLE
    assert enabled.err_bits == (ending == "unimp") * ErrBits.ILLEGAL_INSN
    restoring = RESTORING * (words < SEED_WORDS)
    assert enabled.read(Reg.DMEM + 32) == SIZES | ENABLED | STOPPED | restoring
    assert enabled["urnd.answers"] - before == 2 * SEED_WORDS - words % SEED_WORDS

    enabled.script_urnd(SEED)
    assert run(enabled, store(0, "urnd_state") + store_status(1) + "ecall") == Status.IDLE
    assert (row(enabled, 0), enabled.read(Reg.DMEM + 32)) == (STATE_1, SIZES | ENABLED)


def test_a_wipe_draws_new_bits_though_the_program_stopped_the_generator(enabled):
    assert run(enabled, command(STOP) + "wfi\necall") == Status.PAUSED
    enabled["urnd.stalled"] = 1
    enabled.start(Cmd.RESUME)
    enabled.tick(200)
    (registers,) = enabled.find("*.u_rf_bignum.*.regs_q")
    # An advance shows in the output a cycle later, so w0 and w1 get the same bits in this pass.
    assert len({registers.value(index) for index in range(1, 32)}) == 31


def test_restoring_a_state_of_zero_locks(enabled):
    """URND.STATE.CONSISTENCY"""
    enabled.write_bytes(Reg.DMEM, bytes(32))
    assert run(enabled, restore() + "nop\necall") == Status.LOCKED
    assert (enabled.err_bits, enabled.lock_cause()) == (
        ErrBits.BAD_INTERNAL_STATE,
        Cause.BAD_INTERNAL_STATE,
    )


def test_a_seed_of_zero_from_edn_locks(host):
    host.script_urnd([0] * SEED_WORDS)
    assert run(host, "nop\necall") == Status.LOCKED
    assert host.lock_cause() == Cause.BAD_INTERNAL_STATE


@pytest.mark.parametrize("program", [None, "wfi", command(STOP) + "wfi"], ids=str)
def test_a_state_forced_to_zero_locks_and_the_wipe_is_still_random(enabled, program):
    if program:
        run(enabled, program)
    enabled["urnd.stalled"] = 1
    enabled.overwrite(*enabled.find("*.u_urnd.state_q"), 0)
    enabled.tick(200)
    (registers,) = enabled.find("*.u_rf_bignum.*.regs_q")
    assert len({registers.value(index) for index in range(32)}) == 32
    enabled["urnd.stalled"] = 0
    assert enabled.lock_cause() == Cause.BAD_INTERNAL_STATE


def test_a_flipped_bit_of_the_controls_locks(enabled, rng):
    """URND.CTRL.REDUN"""
    enabled.write_bytes(Reg.DMEM, rng.randbytes(32))
    run(enabled, restore(2) + "wfi")
    checkpoint = enabled.save()
    for register in enabled.find("*.u_urnd_ctrl.*") + enabled.find("*.u_urnd.u_seeding.*"):
        for bit in range(register.width):
            enabled.restore(checkpoint)
            enabled.flip(register, bit)
            assert enabled.lock_cause() == Cause.BAD_INTERNAL_STATE, (register.name, bit)
