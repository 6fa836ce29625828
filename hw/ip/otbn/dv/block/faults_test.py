# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Each countermeasure that detects a fault is given one, and must raise the alert and lock."""

import pytest
from host import LC_ON
from programs import SPIN, enter, release, run, spin
from tlul import GET, MUBI_TRUE, Request

from otbn_tools.registers import Cmd, Ctrl, ErrBits, Reg, Status
from otbn_tools.registers import FatalAlertCause as Cause

# Reads every kind of state in each pass of its inner loop, and overwrites none of it.
BUSY = """
      li x2, 1000000
      li x3, 5
      bn.wsrr w1, urnd
      bn.wsrr w2, urnd
      bn.movt w1
      jal x1, 1f
  1:  loop x2, 10
        loop x2, 8
          addi x4, x2, 0
          addi x1, x1, 0
          bn.lid x3, 0(x0)
          bn.addm w3, w1, w2
          bn.qmult.kem w4, w1, tw
          kc.pad 0x1f
          kc.uniform.kem w6
          bn.wsrr w7, acc
        nop
"""

STATE, REG = Cause.BAD_INTERNAL_STATE, Cause.REG_INTG_VIOLATION
ESCALATION = Cause.LIFECYCLE_ESCALATION

# Countermeasures, the registers that they guard (of an array, one element), and the cause.
FAULTS = [
    ("CONTROLLER.FSM.SPARSE CONTROLLER.FSM.LOCAL_ESC", "*.u_controller.u_state_regs.*", 0, STATE),
    (
        "START_STOP_CTRL.FSM.SPARSE START_STOP_CTRL.FSM.LOCAL_ESC",
        "*.u_otbn_start_stop_control.u_state_regs.*",
        0,
        STATE,
    ),
    ("SCRAMBLE_CTRL.FSM.SPARSE SCRAMBLE_CTRL.FSM.LOCAL_ESC", "u_scramble.u_state.*", 0, STATE),
    ("STATUS.FSM.SPARSE", "u_status.u_state.*", 0, STATE),
    ("KECCAK.FSM.SPARSE", "*.u_keccak_ctrl.u_state_regs.*", 0, STATE),
    ("KECCAK.CTR.REDUN", "*.u_keccak_ctrl.u_count.*", 0, STATE),
    ("SPONGE.CTRL.REDUN", "*.u_sponge.u_position.*", 0, STATE),
    ("SPONGE.CTRL.REDUN", "*.u_sampler.u_count.*", 0, STATE),
    ("PQC.CTRL.REDUN", "*.u_late_ctrl.*", 0, STATE),
    ("PQC.CTRL.REDUN", "*.u_load_position.*", 0, STATE),
    ("CTRL.REDUN", "*.u_fetch.u_ctrl.*", 0, STATE),
    ("CTRL.REDUN", "*.u_rf_bignum.*.gen_read*.u_select.*", 0, STATE),
    ("CTRL.REDUN", "*.u_verdicts.*", 0, STATE),
    ("CTRL.REDUN", "*.u_phase.*", 0, STATE),
    ("CTRL.REDUN", "*.u_wdr_access.u_pending.*", 0, STATE),
    ("CTRL.REDUN", "*.u_flags.*", 0, STATE),
    ("CTRL.REDUN", "*.u_mac.u_order.*", 0, STATE),
    ("HOST.CTRL.REDUN", "u_regs.u_state.*", 0, STATE),
    ("HOST.CTRL.REDUN", "u_status.u_flags.*", 0, STATE),
    ("HOST.CTRL.REDUN", "u_tlul.u_pending.u_inverse.*", 0, STATE),
    ("HOST.CTRL.REDUN", "u_?mem_port.u_host_read.*", 0, STATE),
    ("SCRAMBLE.KEY.INTEGRITY", "u_scramble.key_q", 0, STATE),
    ("SCRAMBLE.KEY.INTEGRITY", "u_scramble.stale_q", 0, STATE),
    ("PC.CTRL_FLOW.REDUN", "u_otbn_core.*pc_q", 0, STATE),
    ("CTRL_FLOW.COUNT", "*.u_insn_cnt.*", 0, STATE),
    ("STACK_WR_PTR.CTR.REDUN", "*.u_call_stack.u_count.*", 0, STATE),
    ("STACK_WR_PTR.CTR.REDUN", "*.u_outer.u_count.*", 0, STATE),
    ("LOOP_STACK.CTR.REDUN", "*.u_loops.u_count.*", 0, STATE),
    ("LOOP_STACK.ADDR.INTEGRITY", "*.u_loops.body_q", 0, STATE),
    ("TLUL_FIFO.CTR.REDUN", "u_tlul.*.u_cnt_flop.*", 0, STATE),
    ("START_STOP_CTRL.STATE.CONSISTENCY", "*.u_otbn_start_stop_control.u_cycle.*", 0, STATE),
    ("START_STOP_CTRL.STATE.CONSISTENCY", "*.u_otbn_start_stop_control.u_lock.*", 0, STATE),
    ("START_STOP_CTRL.STATE.CONSISTENCY", "*.u_otbn_start_stop_control.u_wipe.*", 0, STATE),
    ("LC_CTRL.INTERSIG.MUBI", "u_life_cycle.u_escalate_sync.*.q_o", 0, ESCALATION),
    ("LC_CTRL.INTERSIG.MUBI", "u_life_cycle.u_rma_req.*", 0, STATE),
    ("LC_CTRL.INTERSIG.MUBI", "u_status.u_fatal.*", 0, STATE),
    ("MEM.SCRAMBLE", "u_?mem.u_*_flop.*", 0, STATE),
    ("INSTRUCTION.MEM.INTEGRITY", "*.u_fetch.insn_q", 0, Cause.IMEM_INTG_VIOLATION),
    ("CALL_STACK.ADDR.INTEGRITY", "*.u_call_stack.entries_q", 0, REG),
    ("RF_BASE.DATA_REG_SW.INTEGRITY", "*.u_rf_base.regs_q", 0, REG),
    ("RF_BASE.DATA_REG_SW.INTEGRITY", "*.u_rf_base.regs_q", 1, REG),
    ("RF_BIGNUM.DATA_REG_SW.INTEGRITY", "*.u_rf_bignum.*.regs_q", 1, REG),
    ("RF_BIGNUM.DATA_REG_SW.INTEGRITY", "*.u_rf_bignum.*.regs_q", 2, REG),
    ("RF_BIGNUM.DATA_REG_SW.INTEGRITY", "*.mod_q", 0, REG),
    ("RF_BIGNUM.DATA_REG_SW.INTEGRITY", "*.acc_q", 0, REG),
    ("TW.DATA_REG.INTEGRITY", "*.tw_q", 0, REG),
    ("PQC.DATA_REG.INTEGRITY", "*.u_keccak.state_q", 0, REG),
    ("PQC.DATA_REG.INTEGRITY", "*.u_pqc.*.u_data.*", 0, REG),
    ("PQC.DATA_REG.INTEGRITY", "*.u_pqc.*.u_parity.*", 0, REG),
    ("URND.STATE.INTEGRITY", "*.u_urnd.state_q", 0, REG),
    ("URND.STATE.INTEGRITY", "*.u_urnd.u_*_parity.*", 0, REG),
    ("MAI.DATA_REG.INTEGRITY", "*.u_mai.u_lane.*.u_data.*", 0, REG),
    ("MASKED.DATA_REG.INTEGRITY", "*.u_sec.u_lane.*.u_data.*", 0, REG),
]


def start_busy(host):
    host.write_bytes(Reg.DMEM, bytes(range(32)))
    spin(host, BUSY)


START, RESUME = -1, -2  # from the top of otbn_status_ctrl's flags


def forge(host, flag):
    """Sets both copies, which only the comparison with the core's state can notice."""
    for copy in host.find("u_status.u_flags.*"):
        host.flip(copy, copy.width + flag)


def some_bits(rng, variable):
    return rng.sample(range(variable.width), min(variable.width, 7))


def assert_locks(host, cause, what):
    host.tick(100)
    assert host.status != Status.BUSY_EXECUTE, what
    assert cause in host.lock_cause(), what


def cell_of(host, window, offset):
    """The memory's array, and the first bit in it of the word at an offset."""
    (cells,) = host.find(f"u_{window.name.lower()}.*.mem")
    word = host.read(window + offset)
    images = []
    for value in (word ^ 1, word):
        host.write(window + offset, value)
        host.tick(2)
        images.append(cells.raw())
    difference = int.from_bytes(images[0], "little") ^ int.from_bytes(images[1], "little")
    row, bit = divmod((difference & -difference).bit_length() - 1, 8 * cells.stride)
    return cells, row * cells.width + bit


def test_the_busy_program_runs_on_without_a_fault(host):
    start_busy(host)
    host.tick(1000)
    assert (host.status, host["fatal.handshakes"]) == (Status.BUSY_EXECUTE, 0)


@pytest.mark.parametrize(("names", "pattern", "element", "cause"), FAULTS, ids=str)
def test_a_flipped_bit_locks(host, rng, names, pattern, element, cause):
    start_busy(host)
    checkpoint = host.save()
    for variable in host.find(pattern):
        for bit in some_bits(rng, variable):
            host.restore(checkpoint)
            host.tick(rng.randrange(40))
            host.flip(variable, element * variable.width + bit)
            assert_locks(host, cause, (variable.name, bit))
            assert ErrBits[cause.name] in host.err_bits or pattern.startswith("u_status")


def test_a_flipped_control_of_a_lattice_instruction_locks(host):
    """PQC.CTRL.REDUN: these controls are live only while the extension executes."""
    spin(host, "li x2, 1000000\nloop x2, 1\nbn.qmul.kem w0, w1, w2")
    (controls,) = host.find("*.u_fetch.u_ctrl.*")
    checkpoint = host.save()
    for bit in range(0, controls.width, 7):
        host.restore(checkpoint)
        host.flip(controls, bit)
        assert_locks(host, STATE, bit)


def test_a_flipped_bit_of_an_outer_loop_locks(host):
    """LOOP_STACK.ADDR.INTEGRITY"""
    spin(host, "loopi 2, 4\nloopi 100, 2\nnop\nnop\nnop\necall", 0)
    (entries,) = host.find("*.u_outer.entries_q")
    checkpoint = host.save()
    for bit in range(0, entries.width, 3):
        host.restore(checkpoint)
        host.flip(entries, bit)
        assert host.lock_cause() == STATE, bit


@pytest.mark.parametrize("state", [s for s in Status if s != Status.LOCKED], ids=lambda s: s.name)
def test_every_state_machine_is_guarded_in_every_state(host, rng, state):
    enter(host, state)
    checkpoint = host.save()
    for variable in host.find("*.u_state_flop.*"):
        host.restore(checkpoint)
        host.flip(variable, rng.randrange(variable.width))
        host.tick(2)
        release(host)
        assert STATE in host.lock_cause(), variable.name


@pytest.mark.parametrize(
    ("window", "offset", "cause"),
    [(Reg.IMEM, 4, Cause.IMEM_INTG_VIOLATION), (Reg.DMEM, 20, Cause.DMEM_INTG_VIOLATION)],
)
@pytest.mark.parametrize("load", ["lw x2, 20(x0)", "bn.lid x0, 0(x0)", "bn.ld w0, 0(x0)"])
def test_a_flipped_memory_cell_locks(host, rng, window, offset, cause, load):
    """INSTRUCTION.MEM.INTEGRITY, DATA.MEM.INTEGRITY"""
    host.write_bytes(Reg.DMEM, bytes(32))
    spin(host, f"nop\n{load}\necall", 0)
    assert host.finish() == Status.IDLE
    cells, first = cell_of(host, window, offset)
    checkpoint = host.save()
    for bit in (0, rng.randrange(1, 31), 31, 32, 38):
        host.restore(checkpoint)
        host.flip(cells, first + bit)
        assert (host.run(), host.lock_cause()) == (Status.LOCKED, cause)


@pytest.mark.parametrize("window", [Reg.IMEM, Reg.DMEM])
def test_a_glitched_status_opens_no_memory(host, window):
    host["bus_gap_percent"] = 0
    host.write(window + 256, 0x600DF00D)
    spin(host)
    (state,) = host.find("u_status.u_state.*")
    checkpoint = host.save()
    for bit in range(state.width):
        host.restore(checkpoint)
        host.flip(state, bit)
        assert host.read(window + 256) == 0


def test_a_stray_write_enable_locks(host, rng):
    """RF_BASE.DATA_REG_SW.GLITCH_DETECT, RF_BIGNUM.DATA_REG_SW.GLITCH_DETECT"""
    spin(host)
    checkpoint = host.save()
    for select in host.find("*.select_o"):
        for bit in some_bits(rng, select):
            host.restore(checkpoint)
            (value,), (force,) = (host.find(f"{select.name}__Vforce{n}") for n in ("Val", "En"))
            host.flip(value, bit)
            host.flip(force, bit)
            host.tick()
            host.flip(force, bit)
            assert_locks(host, STATE, (select.name, bit))


@pytest.mark.parametrize("bank", [0, 1])
def test_a_flipped_choice_of_wdr_locks_in_a_write(host, rng, bank):
    spin(host, f"li x2, 1000000\nloop x2, 1\nbn.mov w{bank}, w2")
    (chosen,) = host.find(f"*.gen_write[{bank}].u_chosen.*")
    checkpoint = host.save()
    for bit in (0, *some_bits(rng, chosen)):
        host.restore(checkpoint)
        host.flip(chosen, bit)
        assert_locks(host, STATE, bit)


def test_a_valid_but_wrong_state_locks(host):
    """START_STOP_CTRL.STATE.CONSISTENCY: a run that skips its wipe and jumps straight to idle."""
    (state,) = host.find("*.u_otbn_start_stop_control.u_state_regs.*")
    idle = state.value()
    spin(host)
    host.overwrite(state, idle)
    assert host.lock_cause() == STATE


@pytest.mark.parametrize("machine", ["u_controller", "u_otbn_start_stop_control"])
def test_escalation_leaves_a_terminal_state(host, machine):
    """CONTROLLER.FSM.GLOBAL_ESC, START_STOP_CTRL.FSM.GLOBAL_ESC"""
    (state,) = host.find(f"*.{machine}.u_state_regs.*")
    idle = state.value()
    spin(host)
    running = state.value()
    host.escalate()
    assert host.lock_cause() == Cause.LIFECYCLE_ESCALATION
    terminal = state.value()
    assert terminal not in (idle, running)
    forge(host, START)
    for command in Cmd:
        host.write(Reg.CMD, command)
        host.tick(20)
        assert state.value() == terminal


def test_the_core_sees_every_bit_of_an_escalation(host):
    (seen,) = host.find("*.core_escalate_o")
    checkpoint = host.save()
    for value in range(16):
        host.restore(checkpoint)
        host["escalate"] = value
        host.tick(2)
        assert seen.value() == value ^ LC_ON ^ MUBI_TRUE


def test_a_start_that_the_host_did_not_ask_for_locks(host):
    forge(host, START)
    assert host.lock_cause() == STATE


def test_a_resume_that_the_host_did_not_ask_for_locks(host):
    host.write(Reg.CTRL, Ctrl.WFI_ENABLED)
    assert run(host, f"wfi\n{SPIN}") == Status.PAUSED
    forge(host, RESUME)
    assert host.lock_cause() == STATE


def test_a_status_of_executing_with_an_idle_core_locks(host):
    (state,) = host.find("u_status.u_state.*")
    checkpoint = host.save()
    spin(host)
    executing = state.value()
    host.restore(checkpoint)
    host.overwrite(state, executing)
    assert host.lock_cause() == STATE


def test_any_three_flipped_bits_of_a_wdrs_quarter_lock(host):
    """RF_BIGNUM.DATA_REG_SW.INTEGRITY: the code's columns are read off the stored check bits."""
    (wdrs,) = host.find("*.u_rf_bignum.*.regs_q")

    def stored(value):
        host.write_bytes(Reg.DMEM, value.to_bytes(32, "little"))
        assert run(host, "bn.ld w0, 0(x0)\nbn.mov w1, w0\nwfi\necall") == Status.PAUSED
        loaded, moved = (wdrs.value(index) % 2**72 for index in (0, 1))
        assert (loaded, host.run(Cmd.RESUME)) == (moved, Status.IDLE)
        return loaded >> 64

    host.write(Reg.CTRL, Ctrl.WFI_ENABLED)
    zero = stored(0)
    columns = [stored(1 << bit) ^ zero for bit in range(64)] + [1 << bit for bit in range(8)]
    assert len(set(columns)) == 72
    assert all(column.bit_count() % 2 for column in columns)
    assert zero != 0
    assert stored(2**64 - 1) != 0xFF


def test_a_flipped_bit_that_a_program_can_draw_from_urnd_locks(host):
    """URND.STATE.INTEGRITY"""
    spin(host)
    (drawn,) = host.find("*.u_urnd.data_q")
    checkpoint = host.save()
    for bit in range(0, 256, 17):
        host.restore(checkpoint)
        host.flip(drawn, bit)
        assert_locks(host, REG, bit)


def test_no_flip_in_the_crossing_ends_a_wipe_before_otp_answers(host):
    """The key would be the zeros of the cleared register."""
    host["otp.stalled"] = 1
    checkpoint = host.save()
    for variable in host.find("*.u_otp_crossing.*"):
        host.restore(checkpoint)
        host.write(Reg.CMD, Cmd.SEC_WIPE_DMEM)
        host.tick(60)
        host.flip(variable, variable.width - 1)
        host.tick(60)
        assert host.status == Status.BUSY_SEC_WIPE_DMEM, variable.name
        host["otp.stalled"] = 0
        assert host.finish() == Status.IDLE, variable.name


def test_a_flipped_bit_of_a_waiting_response_locks(host):
    """HOST.CTRL.REDUN: the bus's own check bits do not cover its source."""
    (pending,) = host.find("u_tlul.pending_q")
    checkpoint = host.save()
    for bit in range(39, pending.width):
        host.restore(checkpoint)
        host["bus_gap_percent"] = 0
        host.flip_later(pending, bit, host["cycle"] + 1)
        host.transfer([Request(GET, Reg.STATUS)])
        assert host.lock_cause() == STATE, bit
