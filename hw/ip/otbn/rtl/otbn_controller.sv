// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Decides in each cycle whether the instruction in the execute stage waits, takes a step, retires
// or faults, and counts the instructions that retire.

`include "prim_assert.sv"

module otbn_controller
  import otbn_ctrl_pkg::*;
(
  input  logic clk_i,
  input  logic rst_ni,

  input  logic start_i,
  input  logic resume_i,
  input  logic lock_i,
  output logic busy_o,
  output logic paused_o,
  output logic stop_o,  // the run ends in this cycle, by ecall or an error that is not fatal

  input  logic    valid_i,
  input  length_e length_i,
  input  flow_e   flow_i,
  input  logic    corrupt_i,    // the word has wrong check bits
  input  logic    fault_i,      // it raises a software error
  input  logic    bad_rnd_i,    // it reads RND, which failed a health check
  input  logic    interlock_i,
  input  logic    rnd_wait_i,
  input  logic    unit_stall_i,

  output logic   execute_o,  // an intact instruction is being looked at, so its errors count
  output logic   go_o,       // it takes a step
  output logic   commit_o,   // the step is its last
  output phase_t phase_o,
  output logic   insn_cycle_o,

  output logic priming_o,  // the cycle before a program's first
  output logic fetch_o,
  output logic advance_o,
  output logic flush_o,

  input  logic        insn_cnt_clear_i,
  output logic [31:0] insn_cnt_o,

  output logic state_err_o
);

  // SEC_CM: CONTROLLER.FSM.SPARSE
  // Any two codes differ in at least three bits.
  typedef enum logic [5:0] {
    StHalt   = 6'b001011,
    StFetch  = 6'b010101,  // ask IMEM for a word: at the start, or again after a pause
    StDecode = 6'b100110,  // the first word arrives
    StRun    = 6'b111000,
    StPaused = 6'b101101,
    StLocked = 6'b011110
  } state_e;

  state_e state_d, state_q;
  logic running, last_step, bad_state, phase_err, count_err;

  assign running      = state_q == StRun && !lock_i;
  assign execute_o    = running && valid_i && !corrupt_i;
  assign go_o         = execute_o && !fault_i && !bad_rnd_i && !interlock_i && !rnd_wait_i;
  assign commit_o     = go_o && last_step && !unit_stall_i;
  assign stop_o       = (execute_o && (fault_i || bad_rnd_i)) || (commit_o && flow_i == FlowEcall);
  assign insn_cycle_o = running && !(rnd_wait_i && !interlock_i && !fault_i);

  assign busy_o    = state_q inside {StFetch, StDecode, StRun, StPaused};
  assign paused_o  = state_q == StPaused && !lock_i;
  assign priming_o = state_q == StDecode;
  assign fetch_o   = state_q inside {StFetch, StDecode, StRun} && !lock_i;
  assign advance_o = commit_o || (running && !valid_i) || priming_o;
  assign flush_o   = stop_o || lock_i || !busy_o;

  always_comb begin
    state_d   = state_q;
    bad_state = 1'b0;
    unique case (state_q)
      StHalt:   if (start_i) state_d = StFetch;
      StFetch:  state_d = valid_i ? StRun : StDecode;
      StDecode: state_d = StRun;
      StRun: begin
        if (stop_o) state_d = StHalt;
        else if (commit_o && flow_i == FlowWfi) state_d = StPaused;
      end
      StPaused: if (resume_i) state_d = StFetch;
      StLocked: ;
      default:  bad_state = 1'b1;
    endcase
    // SEC_CM: CONTROLLER.FSM.LOCAL_ESC
    // SEC_CM: CONTROLLER.FSM.GLOBAL_ESC
    if (bad_state || lock_i) state_d = StLocked;
  end

  `PRIM_FLOP_SPARSE_FSM(u_state_regs, state_d, state_q, state_e, StHalt)

  phase_t phase_next;
  logic ends_quarter;
  always_comb begin
    unique case (length_i)
      LengthTwo:        ends_quarter = phase_o.step == 2'd1;
      LengthMontgomery: ends_quarter = phase_o.step == 2'd2;
      default:          ends_quarter = 1'b1;
    endcase
    last_step = ends_quarter && (length_i inside {LengthOne, LengthTwo} || &phase_o.quarter);

    if (last_step) phase_next = '0;
    else if (ends_quarter) phase_next = '{quarter: phase_o.quarter + 1'b1, step: '0};
    else phase_next = '{quarter: phase_o.quarter, step: phase_o.step + 1'b1};
  end

  // Only an error can hold up an instruction between two of these steps.
  otbn_dup_flop #(
    .Width($bits(phase_t))
  ) u_phase (
    .clk_i,
    .rst_ni,
    .d_i  (go_o ? phase_next : '0),
    .q_o  (phase_o),
    .err_o(phase_err)
  );

  // SEC_CM: CTRL_FLOW.COUNT
  logic [31:0] insn_cnt, unused_insn_cnt_next;
  prim_count #(
    .Width(32)
  ) u_insn_cnt (
    .clk_i,
    .rst_ni,
    .clr_i             (insn_cnt_clear_i || lock_i),
    .set_i             (1'b0),
    .set_cnt_i         ('0),
    .incr_en_i         (1'b1),
    .decr_en_i         (1'b0),
    .step_i            (32'd1),
    .commit_i          (commit_o || insn_cnt_clear_i || lock_i),
    .cnt_o             (insn_cnt),
    .cnt_after_commit_o(unused_insn_cnt_next),
    .err_o             (count_err)
  );

  assign insn_cnt_o  = lock_i ? '0 : insn_cnt;
  assign state_err_o = bad_state || phase_err || count_err;

  `ASSERT(StepsFollowEachOther_A, phase_o != '0 && !lock_i |-> go_o || fault_i)
  `ASSERT(PauseHoldsTheNextInstruction_A, state_q == StPaused |-> valid_i)
  `ASSERT_PRIM_FSM_ERROR_TRIGGER_ERR(State_A, u_state_regs, state_err_o)
  `ASSERT_PRIM_COUNT_ERROR_TRIGGER_ERR(Count_A, u_insn_cnt, state_err_o)

endmodule
