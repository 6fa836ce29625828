// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// RND: a cache of one wide word from EDN, with health checks on the words that fill it.

`include "prim_assert.sv"

module otbn_rnd
  import otbn_pkg::*;
(
  input  logic clk_i,
  input  logic rst_ni,

  input  logic  fill_i,  // start to fill the cache, if it is empty
  input  logic  take_i,
  input  logic  wipe_i,  // for at least eight cycles
  output logic  valid_o,
  output wide_t data_o,
  output logic  repeated_o,
  output logic  not_fips_o,

  output logic        edn_req_o,
  input  logic        edn_ack_i,
  input  logic [31:0] edn_data_i,
  input  logic        edn_fips_i,

  output logic state_err_o
);

  typedef struct packed {
    logic       requesting;
    logic       filling;       // low while an answer is due to a run that has ended
    logic [3:0] words;
    logic       has_previous;  // the top word of the cache is the last one from EDN
    logic       repeated;
    logic       not_fips;
  } state_t;

  state_t state_d, state_q;
  logic [BaseWordsPerWLEN-1:0][31:0] cache_q;
  logic accept;

  assign valid_o = state_q.words == 4'(BaseWordsPerWLEN);
  assign accept  = state_q.filling && edn_ack_i && !wipe_i;

  always_comb begin
    state_d = state_q;
    if (fill_i && !valid_o) state_d.filling = 1'b1;
    if (accept) begin
      state_d.words        = state_q.words + 1'b1;
      state_d.filling      = state_d.words != 4'(BaseWordsPerWLEN);
      state_d.has_previous = 1'b1;
      // SEC_CM: RND.BUS.CONSISTENCY
      state_d.repeated |= state_q.has_previous && edn_data_i == cache_q[BaseWordsPerWLEN-1];
      // SEC_CM: RND.RNG.DIGEST
      state_d.not_fips |= !edn_fips_i;
    end
    if (take_i) state_d.words = '0;
    if (wipe_i) state_d = '0;
    state_d.requesting = state_d.filling || (state_q.requesting && !edn_ack_i);
  end

  otbn_dup_flop #(
    .Width($bits(state_t))
  ) u_state (
    .clk_i,
    .rst_ni,
    .d_i  (state_d),
    .q_o  (state_q),
    .err_o(state_err_o)
  );

  always_ff @(posedge clk_i) begin
    if (accept || wipe_i) cache_q <= {wipe_i ? 32'b0 : edn_data_i, cache_q[BaseWordsPerWLEN-1:1]};
  end

  assign edn_req_o  = state_q.requesting;
  assign data_o     = cache_q;
  assign repeated_o = valid_o && state_q.repeated;
  assign not_fips_o = valid_o && state_q.not_fips;

  `ASSERT(TakenOnlyWhenFull_A, take_i |-> valid_o && !repeated_o && !not_fips_o)
  `ASSERT(RequestIsHeld_A, edn_req_o && !edn_ack_i |=> edn_req_o)

endmodule
