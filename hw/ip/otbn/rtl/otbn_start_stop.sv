// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// What happens round a run: reseeding URND before it, the internal wipe after it, and locking.
//
//   reset --> FirstWipe --> Reseed --> SecondWipe --> Finish --> Idle --> Seed --> Launch --> Run
//                 ^                                     `--> Locked                           |
//                 `---------------------------------------------------------------------------'
//
// Every way to Locked leads through both passes of the wipe. An RMA request does not wait for the
// seed between them, as it may come before anything has started EDN.

`include "prim_assert.sv"

module otbn_start_stop
  import otbn_pkg::*;
  import otbn_ctrl_pkg::*;
  import prim_mubi_pkg::*;
#(
  parameter bit SecSkipUrndReseedAtStart = 1'b0
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  logic start_i,
  output logic idle_o,
  output logic wiping_o,
  output logic done_o,
  output logic locked_o,

  input  logic   fatal_i,
  input  logic   was_fatal_i,  // in the cycle before, and straight from flops
  input  mubi4_t escalate_en_i,
  input  mubi4_t rma_req_i,
  output mubi4_t rma_ack_o,
  output logic   locking_o,

  output logic launch_o,
  input  logic controller_busy_i,
  input  logic controller_stop_i,

  output logic reseed_o,
  input  logic reseed_done_i,

  output wipe_t wipe_o,
  output wipe_t wipe_next_o,
  output logic  state_err_o
);

  localparam int RestCycles = otbn_insn_pkg::NumUnitWsrs;
  localparam int PassCycles = NumWdr + RestCycles;
  localparam int CycleWidth = $clog2(PassCycles);

  // SEC_CM: START_STOP_CTRL.FSM.SPARSE
  // Any two codes differ in at least four bits.
  typedef enum logic [7:0] {
    StFirstWipe  = OtbnStartStopStateInitial,
    StReseed     = 8'b01011000,
    StSecondWipe = 8'b00001101,
    StFinish     = 8'b11110010,
    StIdle       = 8'b01101011,
    StSeed       = 8'b10010100,
    StLaunch     = 8'b11000001,
    StRun        = 8'b00111110,
    StLocked     = 8'b01010111
  } state_e;

  state_e state_d, state_q;
  logic [CycleWidth-1:0] cycle, cycle_next;
  wipe_t wipe;
  logic in_pass, pass_ends, bad_state, cycle_err, executing, executing_err;

  // SEC_CM: START_STOP_CTRL.FSM.GLOBAL_ESC
  logic rma, lock_request;
  mubi4_t lock_q;
  assign rma          = mubi4_test_true_strict(rma_req_i);
  assign lock_request = fatal_i || mubi4_test_true_loose(escalate_en_i) || rma;
  assign locking_o    = mubi4_test_true_loose(lock_q) || was_fatal_i;

  prim_mubi4_sender u_lock (
    .clk_i,
    .rst_ni,
    .mubi_i(mubi4_bool_to_mubi(lock_request || locking_o)),
    .mubi_o(lock_q)
  );

  always_comb begin
    state_d   = state_q;
    bad_state = 1'b0;
    unique case (state_q)
      StFirstWipe:  if (pass_ends) state_d = StReseed;
      StReseed:     if (reseed_done_i || rma) state_d = StSecondWipe;
      StSecondWipe: if (pass_ends) state_d = StFinish;
      StFinish:     state_d = locking_o ? StLocked : StIdle;
      StIdle:       if (start_i) state_d = SecSkipUrndReseedAtStart ? StLaunch : StSeed;
      StSeed:       if (reseed_done_i) state_d = StLaunch;
      StLaunch:     state_d = StRun;
      StRun:        if (controller_stop_i) state_d = StFirstWipe;
      StLocked:     ;
      default:      bad_state = 1'b1;
    endcase
    // SEC_CM: START_STOP_CTRL.FSM.LOCAL_ESC
    if (bad_state || (locking_o && !wiping_o && !locked_o)) state_d = StFirstWipe;
  end

  `PRIM_FLOP_SPARSE_FSM(u_state_regs, state_d, state_q, state_e, StFirstWipe)

  assign in_pass  = state_q inside {StFirstWipe, StSecondWipe};
  assign wiping_o = wipe.active;
  assign idle_o   = state_q == StIdle;
  assign locked_o = state_q == StLocked;
  assign launch_o = state_q == StLaunch;
  assign reseed_o = state_q inside {StSeed, StReseed};
  assign done_o   = state_q == StFinish && executing;

  otbn_dup_flop u_executing (
    .clk_i,
    .rst_ni,
    .d_i  ((executing || (idle_o && start_i)) && state_q != StFinish),
    .q_o  (executing),
    .err_o(executing_err)
  );

  prim_count #(
    .Width(CycleWidth)
  ) u_cycle (
    .clk_i,
    .rst_ni,
    .clr_i             (!in_pass),
    .set_i             (1'b0),
    .set_cnt_i         ('0),
    .incr_en_i         (1'b1),
    .decr_en_i         (1'b0),
    .step_i            (CycleWidth'(1)),
    .commit_i          (1'b1),
    .cnt_o             (cycle),
    .cnt_after_commit_o(cycle_next),
    .err_o             (cycle_err)
  );

  // SEC_CM: DATA_REG_SW.SEC_WIPE
  function automatic wipe_t wipe_in(state_e state, logic [CycleWidth-1:0] count);
    wipe_t step = '0;
    logic passing = state inside {StFirstWipe, StSecondWipe};
    step.active = passing || state inside {StReseed, StFinish};
    step.files  = passing && count < CycleWidth'(NumWdr);
    step.addr   = reg_addr_t'(count);
    step.rest   = passing && !step.files;
    for (int i = 0; i < RestCycles; i++) begin
      if (passing && count == CycleWidth'(NumWdr + i)) begin
        step.wsr |= otbn_insn_pkg::select_wsr(otbn_insn_pkg::UnitWsrs[i], '1);
      end
    end
    return step;
  endfunction

  assign pass_ends   = cycle == CycleWidth'(PassCycles - 1);
  assign wipe        = wipe_in(state_q, cycle);
  assign wipe_next_o = wipe_in(state_d, cycle_next);

  // These open blankers, so they are worked out a cycle ahead and come straight from flops.
  prim_flop #(
    .Width     ($bits(wipe_t)),
    .ResetValue(wipe_in(StFirstWipe, '0))
  ) u_wipe (
    .clk_i, .rst_ni, .d_i(wipe_next_o), .q_o(wipe_o)
  );

  prim_mubi4_sender u_rma_ack (
    .clk_i,
    .rst_ni,
    .mubi_i(mubi4_and_hi(mubi4_bool_to_mubi(locked_o), rma_req_i)),
    .mubi_o(rma_ack_o)
  );

  // SEC_CM: START_STOP_CTRL.STATE.CONSISTENCY
  // The controller is busy in Run and never else, and only a request for a seed gets one.
  logic inconsistent;
  assign inconsistent = controller_busy_i != (state_q == StRun) ||
                        (reseed_done_i && !reseed_o && !locking_o) ||
                        (locked_o && !locking_o);

  assign state_err_o = bad_state || inconsistent || cycle_err || executing_err || wipe_o != wipe ||
                       mubi4_test_invalid(lock_q) || mubi4_test_invalid(rma_req_i);

  `ASSERT_PRIM_FSM_ERROR_TRIGGER_ERR(State_A, u_state_regs, state_err_o)
  `ASSERT_PRIM_COUNT_ERROR_TRIGGER_ERR(Count_A, u_cycle, state_err_o)

endmodule
