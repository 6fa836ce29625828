// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Counts a masked permutation: 25 passes of five cycles. The first has no chi, and masks the whole
// state afresh; each later one ends a round, and all but the last begin the next.
//
// Resting would need an enable on every flop of the state, so the permutation goes on through a
// pause. A second count, of the program's cycles, makes it seem to take the same time.

`include "prim_assert.sv"

module otbn_mk_sequencer (
  input  logic clk_i,
  input  logic rst_ni,

  input  logic start_i,
  input  logic cancel_i,
  input  logic freeze_i,

  // Straight from flops.
  output logic       busy_o,
  output logic       shift_o,
  output logic       chi_o,
  output logic       theta_o,
  output logic       rho_o,
  output logic [4:0] round_o,  // the one that chi belongs to
  output logic [1:0] quarter_o,

  output logic shift_next_o,
  output logic err_o
);

  localparam int Rounds = otbn_keccak_pkg::Rounds;
  localparam int Quarters = 4;
  localparam int Cycles = (Rounds + 1) * (Quarters + 1);

  typedef struct packed {
    logic       running;
    logic [4:0] pass;
    logic [2:0] cycle;
    logic       shift;
    logic       chi;
    logic       theta;
    logic       rho;
    logic       busy;
    logic [6:0] cycles_left;
  } state_t;

  state_t state_d, state_q;

  always_comb begin
    logic last_pass;
    state_d = state_q;
    if (int'(state_q.cycle) == Quarters) begin
      state_d.running = int'(state_q.pass) != Rounds;
      state_d.pass    = state_d.running ? state_q.pass + 1'b1 : '0;
      state_d.cycle   = '0;
    end else if (state_q.running) begin
      state_d.cycle = state_q.cycle + 1'b1;
    end
    if (state_q.busy && !freeze_i) state_d.cycles_left = state_q.cycles_left - 1'b1;
    if (start_i) {state_d.running, state_d.cycles_left} = {1'b1, 7'(Cycles)};
    if (cancel_i) state_d = '0;

    last_pass     = int'(state_d.pass) == Rounds;
    state_d.busy  = state_d.cycles_left != '0;
    state_d.shift = state_d.running && int'(state_d.cycle) != Quarters;
    state_d.chi   = state_d.shift && state_d.pass != '0;
    state_d.theta = state_d.cycle != '0 && !last_pass;
    state_d.rho   = int'(state_d.cycle) == Quarters && !last_pass;
  end

  otbn_dup_flop #(
    .Width($bits(state_t))
  ) u_state (
    .clk_i,
    .rst_ni,
    .d_i(state_d),
    .q_o(state_q),
    .err_o
  );

  assign busy_o       = state_q.busy;
  assign shift_o      = state_q.shift;
  assign chi_o        = state_q.chi;
  assign theta_o      = state_q.theta;
  assign rho_o        = state_q.rho;
  assign round_o      = state_q.pass - 1'b1;
  assign quarter_o    = state_q.cycle[1:0];
  assign shift_next_o = state_d.shift;

  `ASSERT(BusyWhileRunning_A, state_q.running |-> state_q.busy)
  `ASSERT(StartsOnlyWhenIdle_A, start_i |-> !state_q.busy)

endmodule
