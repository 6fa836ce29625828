// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// Counts the rounds of a permutation, which runs while other instructions do.

`include "prim_assert.sv"

module otbn_pqc_keccak_ctrl #(
  parameter int RoundsPerCycle = 2
) (
  input  logic       clk_i,
  input  logic       rst_ni,

  input  logic       start_i,
  input  logic       cancel_i,
  input  logic       freeze_i,

  output logic       busy_o,
  // Apply the rounds from `round_o` on in this cycle.
  output logic       permute_o,
  output logic [4:0] round_o,
  output logic       err_o
);

  localparam int Cycles = 24 / RoundsPerCycle;
  localparam int CountWidth = $clog2(Cycles);

  if (12 % RoundsPerCycle != 0) begin : gen_bad_rounds
    $error("RoundsPerCycle must be a divisor of 12");
  end

  // SEC_CM: KECCAK.FSM.SPARSE
  // Any two codes differ in at least three bits.
  typedef enum logic [4:0] {
    StIdle    = 5'b01011,
    StPermute = 5'b10110,
    StError   = 5'b11101
  } state_e;

  state_e                state_d, state_q;
  logic [CountWidth-1:0] count, unused_next_count;
  logic                  count_err, last;

  assign busy_o    = state_q != StIdle;
  assign permute_o = state_q == StPermute && !freeze_i && !cancel_i;
  assign last      = permute_o && count == CountWidth'(Cycles - 1);
  assign round_o   = 5'(count * RoundsPerCycle);

  always_comb begin
    state_d = state_q;
    err_o   = count_err;
    unique case (state_q)
      StIdle: begin
        if (start_i) state_d = StPermute;
        if (count != '0) err_o = 1'b1;
      end
      StPermute: if (last || cancel_i) state_d = StIdle;
      default:   err_o = 1'b1;
    endcase
    if (err_o) state_d = StError;
  end

  `PRIM_FLOP_SPARSE_FSM(u_state_regs, state_d, state_q, state_e, StIdle)

  // SEC_CM: KECCAK.CTR.REDUN
  prim_count #(
    .Width          (CountWidth),
    .PossibleActions(prim_count_pkg::Clr | prim_count_pkg::Incr)
  ) u_count (
    .clk_i,
    .rst_ni,
    .clr_i             (last || cancel_i),
    .set_i             (1'b0),
    .set_cnt_i         ('0),
    .incr_en_i         (permute_o),
    .decr_en_i         (1'b0),
    .step_i            (CountWidth'(1)),
    .commit_i          (1'b1),
    .cnt_o             (count),
    .cnt_after_commit_o(unused_next_count),
    .err_o             (count_err)
  );

  `ASSERT(StartsOnlyWhenIdle_A, start_i |-> !busy_o && !cancel_i)
  `ASSERT_PRIM_FSM_ERROR_TRIGGER_ERR(State_A, u_state_regs, err_o)
  `ASSERT_PRIM_COUNT_ERROR_TRIGGER_ERR(Count_A, u_count, err_o)

endmodule
