// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The block's state as the host sees it: takes commands, says who owns each memory, and gathers
// the fatal errors.
//
//   reset -> Wiping -> Idle <-> WipeDmem, WipeImem
//                      |  ^
//                      v  |
//        Paused <-> Execute -> Closing            any state -> Locked
//
// An execution always ends through Closing, so its registers are wiped before STATUS says LOCKED.

`include "prim_assert.sv"

module otbn_status_ctrl
  import otbn_host_pkg::*;
  import otbn_shell_pkg::*;
(
  input  logic clk_i,
  input  logic rst_ni,

  input  logic               cmd_valid_i,
  input  cmd_e               cmd_i,
  input  logic [NumMems-1:0] mem_access_i,
  input  logic [NumMems-1:0] key_valid_i,
  input  core_status_t       core_i,
  input  err_bits_t          errors_i,  // of the core and of the rest of the shell

  output logic               start_o,
  output logic               resume_o,
  output logic [NumMems-1:0] mem_wipe_o,
  output logic [NumMems-1:0] core_owns_o,
  output logic [NumMems-1:0] host_owns_o,

  output status_e               status_o,
  output prim_mubi_pkg::mubi4_t idle_o,
  output logic                  done_o,
  output logic                  run_ends_o,
  output err_bits_t             err_bits_o,  // complete when run_ends_o is set
  output logic [7:0]            fatal_cause_o,
  output prim_mubi_pkg::mubi4_t fatal_o,     // whether there is any cause
  output logic                  recov_o
);

  localparam int FatalLsb = 16;  // FATAL_ALERT_CAUSE is this byte of ERR_BITS

  // SEC_CM: STATUS.FSM.SPARSE
  // Any two codes differ in at least three bits.
  typedef enum logic [6:0] {
    Wiping   = 7'b0001011,
    Idle     = 7'b0010110,
    Execute  = 7'b0101100,
    Paused   = 7'b1011000,
    Closing  = 7'b0110001,
    WipeDmem = 7'b1100010,
    WipeImem = 7'b1000101,
    Locked   = 7'b1110100
  } state_e;

  state_e             state_d, state_q;
  logic [7:0]         fatal_cause_d, fatal_cause_q;
  logic [NumMems-1:0] cmd_wipe;
  logic [1:0]         locking_q;
  logic               start_d, resume_d, running, consistent, fatal, locking, lock_begun;
  logic               flags_err;

  assign running = state_q inside {Execute, Paused, Closing};

  // The states that open a memory are listed, so that a glitched one opens neither.
  always_comb begin
    core_owns_o[Imem] = running;
    core_owns_o[Dmem] = running && state_q != Paused;
    host_owns_o[Imem] = state_q inside {Wiping, Idle, WipeDmem, WipeImem};
    host_owns_o[Dmem] = host_owns_o[Imem] || state_q == Paused;
    host_owns_o &= locking_q[0] ? '0 : key_valid_i;
  end

  // The core has a state machine of its own, which must agree unless one of them is about to lock.
  assign lock_begun = |fatal_cause_q || core_i.locking;

  always_comb begin
    unique case (state_q)
      Idle, WipeDmem, WipeImem: consistent = lock_begun || core_i.idle;
      Execute:                  consistent = lock_begun || core_i.idle == start_o;
      Paused:                   consistent = lock_begun || core_i.paused;
      Closing:                  consistent = lock_begun || core_i.wiping;
      Wiping, Locked:           consistent = 1'b1;
      default:                  consistent = 1'b0;
    endcase
  end

  always_comb begin
    err_bits_o = errors_i | err_bits_t'(32'(fatal_cause_q) << FatalLsb);
    err_bits_o.illegal_bus_access |= |(mem_access_i & core_owns_o);
    err_bits_o.bad_internal_state |=
        !consistent || flags_err || prim_mubi_pkg::mubi4_test_invalid(fatal_o) ||
        (state_q == WipeDmem && mem_access_i[Dmem]) || (state_q == WipeImem && mem_access_i[Imem]);
  end

  assign fatal_cause_d = err_bits_o[FatalLsb+:8];
  assign fatal         = |fatal_cause_d;
  assign locking       = fatal || core_i.locking;

  always_comb begin
    state_d  = state_q;
    cmd_wipe = '0;
    start_d  = 1'b0;
    resume_d = 1'b0;
    unique case (state_q)
      Wiping: begin
        if (fatal || core_i.locked) state_d = Locked;
        else if (core_i.idle && !locking) state_d = Idle;
      end
      Idle: begin
        if (locking) begin
          state_d = fatal ? Locked : Wiping;
        end else if (cmd_valid_i) begin
          start_d        = cmd_i == CmdExecute;
          cmd_wipe[Dmem] = cmd_i == CmdSecWipeDmem;
          cmd_wipe[Imem] = cmd_i == CmdSecWipeImem;
          if (start_d) state_d = Execute;
          if (cmd_wipe[Dmem]) state_d = WipeDmem;
          if (cmd_wipe[Imem]) state_d = WipeImem;
        end
      end
      WipeDmem, WipeImem: begin
        if (locking) state_d = fatal ? Locked : Wiping;
        else if (&key_valid_i) state_d = Idle;
      end
      Execute: begin
        if (core_i.wiping || locking) state_d = Closing;
        else if (core_i.paused && !resume_o) state_d = Paused;
      end
      Paused: begin
        resume_d = cmd_valid_i && cmd_i == CmdResume && !locking;
        if (locking) state_d = Closing;
        else if (resume_d) state_d = Execute;
      end
      Closing: begin
        if (core_i.done || core_i.locked) state_d = locking ? Locked : Idle;
      end
      default: state_d = Locked;
    endcase
  end

  `PRIM_FLOP_SPARSE_FSM(u_state, state_d, state_q, state_e, Wiping)

  // SEC_CM: HOST.CTRL.REDUN
  otbn_dup_flop #(
    .Width(2 + $bits(fatal_cause_q) + $bits(locking_q))
  ) u_flags (
    .clk_i,
    .rst_ni,
    .d_i  ({start_d, resume_d, fatal_cause_d, locking_q[0], lock_begun}),
    .q_o  ({start_o, resume_o, fatal_cause_q, locking_q}),
    .err_o(flags_err)
  );

  prim_mubi4_sender u_fatal (
    .clk_i, .rst_ni, .mubi_i(prim_mubi_pkg::mubi4_bool_to_mubi(fatal)), .mubi_o(fatal_o)
  );

  // A lock drops both keys, once the core has stopped reading.
  assign mem_wipe_o = cmd_wipe | {NumMems{locking_q[0] && !locking_q[1]}};

  always_comb begin
    unique case (state_q)
      Wiping, Closing: status_o = StatusBusySecWipeInt;
      Idle:            status_o = StatusIdle;
      Execute:         status_o = StatusBusyExecute;
      Paused:          status_o = StatusPaused;
      WipeDmem:        status_o = StatusBusySecWipeDmem;
      WipeImem:        status_o = StatusBusySecWipeImem;
      default:         status_o = StatusLocked;
    endcase
  end

  prim_mubi4_sender u_idle (
    .clk_i,
    .rst_ni,
    .mubi_i(prim_mubi_pkg::mubi4_bool_to_mubi(state_d inside {Idle, Locked})),
    .mubi_o(idle_o)
  );

  // The wipe after reset and a lock from idle are the two quiet arrivals.
  assign done_o = state_d != state_q && state_d inside {Idle, Paused, Locked} &&
                  state_q != Idle && !(state_q == Wiping && state_d == Idle);

  assign run_ends_o    = state_q == Closing && state_d != Closing;
  assign recov_o       = run_ends_o && !locking && |err_bits_o[FatalLsb-1:0];
  assign fatal_cause_o = fatal_cause_q;

  `ASSERT(LockIsFinal_A, state_q == Locked |=> state_q == Locked)
  `ASSERT(ClosedWhileTheCoreRuns_A,
          host_owns_o != '0 |-> core_i.idle || core_i.paused || core_i.wiping || core_i.locking)
  `ASSERT_PRIM_FSM_ERROR_TRIGGER_ERR(State_A, u_state, err_bits_o.bad_internal_state)

endmodule
