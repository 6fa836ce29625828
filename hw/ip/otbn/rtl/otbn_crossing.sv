// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Fetches a value from another clock domain, by a request that is held until its acknowledgement.
//
// The other side need only show the value while it acknowledges. The values are seeds and keys, so
// the register that carries them across is cleared whenever the request is down. That is what
// prim_sync_reqack_data and prim_edn_req lack.
//
// A 1 crosses with the value, and an acknowledgement counts only beside it. So a flipped bit of the
// handshake cannot pass off the cleared register as a key.

`include "prim_assert.sv"

module otbn_crossing #(
  parameter int Width = 1
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  logic             req_i,
  output logic             ack_o,
  output logic [Width-1:0] data_o,  // valid with ack_o

  input  logic             clk_far_i,
  input  logic             rst_far_ni,
  output logic             far_req_o,
  input  logic             far_ack_i,
  input  logic [Width-1:0] far_data_i
);

  logic acknowledged;

  prim_sync_reqack u_handshake (
    .clk_src_i (clk_i),
    .rst_src_ni(rst_ni),
    .clk_dst_i (clk_far_i),
    .rst_dst_ni(rst_far_ni),
    .req_chk_i (1'b1),
    .src_req_i (req_i),
    .src_ack_o (acknowledged),
    .dst_req_o (far_req_o),
    .dst_ack_i (far_ack_i)
  );

  logic           req_q, wanted;
  logic [Width:0] data_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) req_q <= 1'b0;
    else req_q <= req_i;
  end

  prim_flop_2sync #(
    .Width(1)
  ) u_wanted (.clk_i(clk_far_i), .rst_ni(rst_far_ni), .d_i(req_q), .q_o(wanted));

  // `wanted` can rise one cycle after far_req_o, but no later, so it never clears a fresh value.
  always_ff @(posedge clk_far_i or negedge rst_far_ni) begin
    if (!rst_far_ni) data_q <= '0;
    else if (far_req_o && far_ack_i) data_q <= {1'b1, far_data_i};
    else if (!wanted) data_q <= '0;
  end

  assign ack_o  = acknowledged && data_q[Width];
  assign data_o = data_q[Width-1:0];

  `ASSERT(FreshValueIsKept_A, far_req_o |=> wanted, clk_far_i, !rst_far_ni)

endmodule
