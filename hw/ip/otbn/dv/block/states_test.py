# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Commands, states, the interrupt and the registers that follow them."""

import pytest
from programs import PAUSE, WIPE_COMMANDS, enter, load, release, run
from tlul import GET, MUBI_FALSE, MUBI_TRUE, PUT_FULL, Request

from otbn_tools.registers import Cmd, Ctrl, ErrBits, Kept, Reg, Status

every_state = pytest.mark.parametrize("state", Status, ids=lambda state: state.name)
KEPT = Kept.YES << 4
STOPPED = (Status.IDLE, Status.LOCKED)


def test_reset_values_and_the_first_wipe(host):
    host["urnd.stalled"] = 1
    host.pulse_reset()
    host.tick(500)
    values = [host.read(offset) for offset in range(0, 0x2C, 4)]
    assert values == [0, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0]
    assert host["idle"] == MUBI_FALSE
    release(host)
    assert host.wait_for(Status.IDLE)[-1] == Status.IDLE
    assert (host.read(Reg.INTR_STATE), host["fatal.handshakes"]) == (0, 0)


def test_register_access(host):
    for register, kept in (
        (Reg.INTR_ENABLE, 1),
        (Reg.CTRL, 7),
        (Reg.LOAD_CHECKSUM, 0xFFFFFFFF),
        (Reg.CMD, 0),
        (Reg.INTR_TEST, 0),
        (Reg.ALERT_TEST, 0),
        (Reg.STATUS, 0),
        (Reg.ERR_BITS, 0),
        (Reg.FATAL_ALERT_CAUSE, 0),
        (Reg.INSN_CNT, 0),
    ):
        for value in (0xFFFFFFFF, 0):
            host.write(register, value)
            assert host.read(register) == value & kept, register


def test_the_interrupt_is_state_and_enable(host):
    for register, value, state, pin in (
        (Reg.INTR_TEST, 0, 0, 0),
        (Reg.INTR_TEST, 1, 1, 1),
        (Reg.INTR_ENABLE, 0, 1, 0),
        (Reg.INTR_STATE, 0, 1, 0),
        (Reg.INTR_ENABLE, 1, 1, 1),
        (Reg.INTR_STATE, 1, 0, 0),
    ):
        host.write(register, value)
        assert (host.read(Reg.INTR_STATE), host["intr"]) == (state, pin)


def test_a_clear_in_the_cycle_of_the_interrupt_does_not_lose_it(host):
    host["bus_gap_percent"] = host["bus_stall_percent"] = 0
    load(host, "ecall")
    host.start()
    host.wait_for(Status.BUSY_SEC_WIPE_INT)
    checkpoint, start = host.save(), host["cycle"]
    host.tick(10_000, until_interrupt=True)
    length, pending = host["cycle"] - start, []
    status, clear = Request(GET, Reg.STATUS), Request(PUT_FULL, Reg.INTR_STATE, 1)
    for delay in range(length - 8, length):
        host.restore(checkpoint)
        host.tick(delay)
        before, _, after = host.exchange([status, clear, status])
        if before.data != after.data:
            pending.append(host.read(Reg.INTR_STATE))
    assert pending == [1, 0], "the run ends with the clear, and then a cycle before it"


def test_an_execution_passes_through_the_wipe(host):
    load(host, "li x2, 5\nloopi 20, 1\naddi x2, x2, 1\nsw x2, 0(x0)\necall")
    for _ in range(2):
        host.start()
        assert host.wait_for(Status.IDLE) == [1, 4, 0]
        assert (host.read(Reg.INTR_STATE), host.err_bits) == (1, 0)
        assert (host.read(Reg.DMEM), host.read(Reg.INSN_CNT)) == (25, 24)
    assert host["recov.handshakes"] == host["fatal.handshakes"] == 0


@every_state
def test_idle_output(host, state):
    enter(host, state)
    assert host["idle"] == (MUBI_TRUE if state in STOPPED else MUBI_FALSE)


@every_state
def test_commands_that_do_not_suit_the_state_are_ignored(host, state):
    enter(host, state)
    accepted = {Status.IDLE: set(Cmd) - {Cmd.RESUME}, Status.PAUSED: {Cmd.RESUME}}.get(state, set())
    for command in sorted({*Cmd, 0, 0xD9, 0xFF} - accepted):
        host.write(Reg.CMD, command)
        assert (host.status, host.read(Reg.INTR_STATE)) == (state, 0)
    if state not in (*STOPPED, Status.PAUSED):
        release(host)
        assert host.finish() == Status.IDLE
        host.tick(100)
        assert (host.status, host["otp.answers"]) == (Status.IDLE, state in WIPE_COMMANDS)


@every_state
def test_ctrl_is_writable_only_when_idle(host, state):
    enter(host, state)
    host.write(Reg.CTRL, 5)
    assert host.read(Reg.CTRL) == (5 if state == Status.IDLE else Ctrl.WFI_ENABLED)


def test_only_one_value_marks_the_memories_as_kept(host):
    for value in range(16):
        host.write(Reg.CTRL, KEPT)
        host.write(Reg.CTRL, value << 4 | 5)
        assert host.read(Reg.CTRL) == (KEPT if value == Kept.YES else 0) | 5


@pytest.mark.parametrize("wipe", [*WIPE_COMMANDS.values(), "lock"], ids=str)
def test_the_mark_outlasts_runs_and_errors_but_no_wipe(host, wipe):
    host.write(Reg.CTRL, KEPT | Ctrl.WFI_ENABLED)
    assert run(host, "wfi\nloop x0, 1\nnop") == Status.PAUSED
    host.write(Reg.CMD, Cmd.SEC_WIPE_DMEM)
    assert (host.run(Cmd.RESUME), host.err_bits) == (Status.IDLE, ErrBits.LOOP)
    assert host.read(Reg.CTRL) == KEPT | Ctrl.WFI_ENABLED
    if wipe == "lock":
        host.escalate()
        host.lock_cause()
    else:
        host.run(wipe)
    assert host.read(Reg.CTRL) == Ctrl.WFI_ENABLED


@every_state
def test_err_bits_clears_only_when_stopped(host, state):
    run(host, "loop x0, 1\nnop")
    host.write(Reg.INSN_CNT, 0)
    enter(host, state)
    assert host.err_bits == ErrBits.LOOP
    host.write(Reg.ERR_BITS, 0xFFFFFFFF)
    assert host.err_bits == (0 if state in STOPPED else ErrBits.LOOP)


@pytest.mark.parametrize("state", [s for s in Status if s != Status.LOCKED], ids=lambda s: s.name)
def test_insn_cnt_clears_only_when_idle(host, state):
    if state in (Status.IDLE, *WIPE_COMMANDS):
        run(host, "ecall")
    enter(host, state)
    count = host.read(Reg.INSN_CNT)
    host.write(Reg.INSN_CNT, 77)
    assert count > 0
    assert host.read(Reg.INSN_CNT) == (0 if state == Status.IDLE else count)


def test_insn_cnt_restarts_with_each_execution_and_is_zero_when_locked(host):
    run(host, "nop\nnop\necall")
    host["urnd.stalled"] = 1
    host.start()
    host.tick(5)
    assert host.read(Reg.INSN_CNT) == 0
    release(host)
    host.finish()
    assert host.read(Reg.INSN_CNT) == 3
    enter(host, Status.LOCKED)
    assert host.read(Reg.INSN_CNT) == 0


def test_insn_cnt_saturates(host):
    host.write(Reg.CTRL, Ctrl.WFI_ENABLED)
    run(host, "wfi\nloopi 10, 1\nnop\necall")
    up, down = host.find("*.u_insn_cnt.*")
    host.overwrite(up, 0xFFFFFFFF - 5)
    host.overwrite(down, 5)
    assert (host.run(Cmd.RESUME), host.read(Reg.INSN_CNT)) == (Status.IDLE, 0xFFFFFFFF)


def test_wfi_pauses_with_dmem_open(host):
    host.write(Reg.CTRL, Ctrl.WFI_ENABLED)
    program = """
        li x2, 1
        loopi 3, 4
          sw x2, 0(x0)
          wfi
          lw x3, 4(x0)
          add x2, x2, x3
        sw x2, 0(x0)
        ecall"""
    status, total = run(host, program), 1
    for addend in (10, 200, 3000):
        assert (status, host.read(Reg.DMEM)) == (Status.PAUSED, total)
        host.write(Reg.DMEM + 4, addend)
        total += addend
        status = host.run(Cmd.RESUME)
    assert (status, host.read(Reg.DMEM), host.read(Reg.INSN_CNT)) == (Status.IDLE, total, 16)


def test_wfi_twice_in_a_row_pauses_twice(host):
    host.write(Reg.CTRL, Ctrl.WFI_ENABLED)
    states = [run(host, f"wfi\n{PAUSE}"), host.run(Cmd.RESUME), host.run(Cmd.RESUME)]
    assert states == [Status.PAUSED, Status.PAUSED, Status.IDLE]


@pytest.mark.parametrize(
    ("command", "busy", "wiped", "kept"),
    [(Cmd.SEC_WIPE_DMEM, 2, Reg.DMEM, Reg.IMEM), (Cmd.SEC_WIPE_IMEM, 3, Reg.IMEM, Reg.DMEM)],
)
def test_a_memory_wipe_loses_that_memory_alone(host, rng, command, busy, wiped, kept):
    image = rng.randbytes(512)
    for count in (1, 2):
        host.write_bytes(wiped, image)
        host.write_bytes(kept, image)
        host["otp.stalled"] = 1
        host.start(command)
        assert host.status == busy
        release(host)
        assert (host.finish(), host["otp.answers"]) == (Status.IDLE, count)
        after = host.exchange([Request(GET, wiped + at) for at in range(0, len(image), 4)])
        assert not any(r.error or r.data.to_bytes(4, "little") in image for r in after)
        assert sum(r.data_ok for r in after) < len(after) / 4, "the bad check bits reach the host"
        assert host.read_bytes(kept, len(image)) == image
    assert host.fatal_cause == 0
