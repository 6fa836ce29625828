# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Software errors, fatal errors, alerts, escalation and RMA."""

import pytest
from host import LC_OFF, LC_ON
from programs import enter, load, release, run

from otbn_tools.registers import Cmd, Ctrl, ErrBits, FatalAlertCause, Reg, Status

SOFTWARE_ERRORS = {
    ErrBits.BAD_DATA_ADDR: "lw x2, 2(x0)",
    ErrBits.BAD_INSN_ADDR: "jalr x0, x0, 2",
    ErrBits.CALL_STACK: "add x2, x1, x0",
    ErrBits.ILLEGAL_INSN: "wfi",
    ErrBits.LOOP: "loop x0, 1\nnop",
    ErrBits.KEY_INVALID: "bn.wsrr w0, key_s0_l",
}
every_error = pytest.mark.parametrize("error", SOFTWARE_ERRORS, ids=lambda error: error.name)
every_unlocked_state = pytest.mark.parametrize(
    "state", [state for state in Status if state != Status.LOCKED], ids=lambda state: state.name
)
RUNNING = (Status.BUSY_EXECUTE, Status.PAUSED, Status.BUSY_SEC_WIPE_INT)


def memory_keys(host):
    both = host.find("u_scramble.key_q")[0].value()
    return {both >> 64 & (1 << 128) - 1, both >> 256}


@every_error
def test_a_software_error_is_recoverable(host, error):
    host.write(Reg.DMEM, 42)
    load(host, f"nop\n{SOFTWARE_ERRORS[error]}\necall")
    host.start()
    assert host.wait_for(Status.IDLE) == [1, 4, 0]
    assert (host.err_bits, host.read(Reg.INSN_CNT), host.read(Reg.INTR_STATE)) == (error, 1, 1)
    assert (host.read(Reg.DMEM), host.fatal_cause) == (42, 0)
    assert (run(host, "ecall"), host.err_bits) == (Status.IDLE, 0)
    assert (host["recov.handshakes"], host["fatal.handshakes"]) == (1, 0)


@every_error
def test_ctrl_makes_a_software_error_fatal(host, error):
    host.write(Reg.CTRL, Ctrl.SOFTWARE_ERRS_FATAL)
    assert run(host, f"nop\n{SOFTWARE_ERRORS[error]}\necall") == Status.LOCKED
    assert host.lock_cause() == FatalAlertCause.FATAL_SOFTWARE
    assert (host.err_bits, host.read(Reg.INSN_CNT)) == (error | ErrBits.FATAL_SOFTWARE, 0)
    assert host["recov.handshakes"] == 0


def test_loading_wiped_dmem_is_fatal(host):
    host.write_bytes(Reg.DMEM, bytes(32))
    host.run(Cmd.SEC_WIPE_DMEM)
    assert run(host, "bn.lid x0, 0(x0)\necall") == Status.LOCKED
    assert host.err_bits == ErrBits.DMEM_INTG_VIOLATION
    assert host.lock_cause() == FatalAlertCause.DMEM_INTG_VIOLATION


def test_running_wiped_imem_is_fatal(host):
    load(host, "ecall")
    host.run(Cmd.SEC_WIPE_IMEM)
    assert (host.run(), host.err_bits) == (Status.LOCKED, ErrBits.IMEM_INTG_VIOLATION)
    assert host.lock_cause() == FatalAlertCause.IMEM_INTG_VIOLATION


def test_the_word_after_wfi_is_judged_after_the_pause(host):
    host.run(Cmd.SEC_WIPE_IMEM)
    host.write(Reg.CTRL, Ctrl.WFI_ENABLED)
    assert run(host, "li x2, 7\nsw x2, 0(x0)\nwfi") == Status.PAUSED
    host.tick(100)
    assert (host.status, host.read(Reg.DMEM), host.fatal_cause) == (Status.PAUSED, 7, 0)
    assert (host.run(Cmd.RESUME), host.err_bits) == (Status.LOCKED, ErrBits.IMEM_INTG_VIOLATION)


@pytest.mark.parametrize(("bit", "channel"), [(0, "fatal"), (1, "recov")])
def test_an_alert_test_and_a_ping_each_earn_one_handshake(host, bit, channel):
    host.write(Reg.ALERT_TEST, 1 << bit)
    for count in (1, 2, 3):
        host.tick(200)
        assert host[f"{channel}.handshakes"] == count
        assert host["fatal.handshakes"] + host["recov.handshakes"] == count
        host[f"{channel}.ping"] ^= 1
    assert host.status == Status.IDLE


@every_unlocked_state
def test_escalation_locks_and_drops_both_keys(host, state):
    enter(host, state)
    old_keys = memory_keys(host)
    host["otp.stalled"] = 1
    host.escalate()
    host["urnd.stalled"] = 0
    assert host.lock_cause() == FatalAlertCause.LIFECYCLE_ESCALATION
    assert host.err_bits == (ErrBits.LIFECYCLE_ESCALATION if state in RUNNING else 0)
    assert host.read(Reg.INTR_STATE) == (state != Status.IDLE)
    assert len(memory_keys(host) - old_keys) == 2
    release(host)
    host.tick(400)
    assert (host["otp.answers"], host["recov.handshakes"]) == (2, 0)


def test_every_value_but_off_escalates_and_reset_unlocks(host):
    for value in sorted(set(range(16)) - {LC_OFF}):
        host.escalate(value)
        assert host.lock_cause() == FatalAlertCause.LIFECYCLE_ESCALATION
        host.reset()
        assert (host.fatal_cause, host["fatal.handshakes"]) == (0, 0)
    assert run(host, "ecall") == Status.IDLE


def test_escalation_in_any_cycle_of_a_run_gives_its_cause_alone(host):
    host["edn_period"], host["urnd.max_delay"] = 500, 0
    host.write_bytes(Reg.DMEM, bytes(32))
    load(host, "bn.lid x0, 0(x0)\nlw x2, 0(x0)\nbn.sid x0, 0(x0)\nbeq x0, x0, 1f\n1: ecall")
    host.start()
    checkpoint, start = host.save(), host["cycle"]
    host.finish()
    length = host["cycle"] - start
    for delay in [*range(70), *range(70, length - 12, 9), *range(length - 12, length + 3)]:
        host.restore(checkpoint)
        host.tick(delay)
        host.escalate()
        host.wait_for(Status.LOCKED)
        assert host.fatal_cause == FatalAlertCause.LIFECYCLE_ESCALATION, delay
        assert host.err_bits in (0, ErrBits.LIFECYCLE_ESCALATION), delay
        assert host.read(Reg.INTR_STATE) == 1, delay


def test_escalation_during_the_first_wipe(host):
    host.pulse_reset()
    host.escalate()
    assert (host.lock_cause(), host.err_bits) == (FatalAlertCause.LIFECYCLE_ESCALATION, 0)


def test_fatal_causes_accumulate(host):
    enter(host, Status.BUSY_EXECUTE)
    host.read(Reg.DMEM)
    host.lock_cause()
    assert host.err_bits == ErrBits.ILLEGAL_BUS_ACCESS
    host.escalate()
    host.write(Reg.ERR_BITS, 0)
    host.write(Reg.FATAL_ALERT_CAUSE, 0xFF)
    causes = FatalAlertCause.ILLEGAL_BUS_ACCESS | FatalAlertCause.LIFECYCLE_ESCALATION
    assert (host.fatal_cause, host.err_bits) == (causes, 0)


def await_rma_ack(host):
    for _ in range(200):
        if host["rma_ack"] != LC_OFF:
            break
        host.tick()
    assert host["rma_ack"] == LC_ON


@pytest.mark.parametrize("stalled", [0, 1], ids=["with EDN and OTP", "without"])
@pytest.mark.parametrize("state", Status, ids=lambda state: state.name)
def test_rma_wipes_acknowledges_and_locks(host, state, stalled):
    old_keys = memory_keys(host)
    enter(host, state)
    assert host["rma_ack"] == LC_OFF
    host["rma_req"] = LC_ON
    host.tick(5)
    host["urnd.stalled"] = host["otp.stalled"] = stalled
    await_rma_ack(host)
    assert not memory_keys(host) & old_keys
    assert (host.status, host.err_bits) == (Status.LOCKED, 0)
    release(host)
    host.tick(400)
    assert bool(host["fatal.handshakes"]) == bool(host.fatal_cause) == (state == Status.LOCKED)


@pytest.mark.parametrize("delay", [0, 20, 500])
def test_rma_is_acknowledged_if_edn_never_started(host, delay):
    host["urnd.stalled"] = host["otp.stalled"] = 1
    host.pulse_reset()
    host.tick(delay)
    host["rma_req"] = LC_ON
    await_rma_ack(host)
    assert (host.status, host.fatal_cause) == (Status.LOCKED, 0)


def test_only_on_requests_rma(host):
    for value in sorted(set(range(16)) - {LC_ON}):
        host["rma_req"] = value
        host.tick(10)
        assert (host.status, host["rma_ack"]) == (Status.IDLE, LC_OFF)
