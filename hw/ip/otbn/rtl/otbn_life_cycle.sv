// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The life cycle controller's signals, on their way to and from the core. Each keeps its four
// bits all the way, so no single wire can hide an escalation, or forge an RMA request or its
// acknowledgement.

module otbn_life_cycle
  import prim_mubi_pkg::*;
(
  input  logic clk_i,
  input  logic rst_ni,

  input  lc_ctrl_pkg::lc_tx_t lc_escalate_en_i,
  input  lc_ctrl_pkg::lc_tx_t lc_rma_req_i,
  output lc_ctrl_pkg::lc_tx_t lc_rma_ack_o,

  output logic   escalated_o,
  input  mubi4_t fatal_i,  // the block has a fatal error, which the core takes as an escalation

  output mubi4_t core_escalate_o,
  output mubi4_t core_rma_req_o,
  input  mubi4_t core_rma_ack_i
);

  // An XOR with this turns On into true and Off into false, and back.
  localparam logic [3:0] Recode = 4'(lc_ctrl_pkg::On) ^ 4'(MuBi4True);

  // SEC_CM: LC_CTRL.INTERSIG.MUBI
  lc_ctrl_pkg::lc_tx_t [1:0] lc_escalate;
  lc_ctrl_pkg::lc_tx_t       lc_rma_req;
  mubi4_t                    rma_req;

  prim_lc_sync #(
    .NumCopies(2)
  ) u_escalate_sync (
    .clk_i, .rst_ni, .lc_en_i(lc_escalate_en_i), .lc_en_o(lc_escalate)
  );

  assign escalated_o     = lc_escalate[0] != lc_ctrl_pkg::Off;
  assign core_escalate_o = mubi4_or_hi(mubi4_t'(lc_escalate[1] ^ Recode), fatal_i);

  prim_lc_sync u_rma_sync (.clk_i, .rst_ni, .lc_en_i(lc_rma_req_i), .lc_en_o({lc_rma_req}));

  // The bits of a request may cross the clocks in different cycles, so a value that is neither On
  // nor Off is no error here. From the register on, the core takes one for a fault.
  assign rma_req = mubi4_t'(lc_rma_req ^ Recode);

  prim_mubi4_sender u_rma_req (
    .clk_i,
    .rst_ni,
    .mubi_i(mubi4_test_invalid(rma_req) ? MuBi4False : rma_req),
    .mubi_o(core_rma_req_o)
  );

  prim_lc_sender u_rma_ack (
    .clk_i,
    .rst_ni,
    .lc_en_i(lc_ctrl_pkg::lc_tx_t'(core_rma_ack_i ^ Recode)),
    .lc_en_o(lc_rma_ack_o)
  );

endmodule
