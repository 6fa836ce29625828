// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Binds the abstract prim_flop_en to its generic implementation.

module prim_flop_en #(
  parameter int               Width      = 1,
  parameter bit               EnSecBuf   = 1'b0,
  parameter logic [Width-1:0] ResetValue = '0
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  logic             en_i,
  input  logic [Width-1:0] d_i,
  output logic [Width-1:0] q_o
);

  prim_generic_flop_en #(
    .Width     (Width),
    .EnSecBuf  (EnSecBuf),
    .ResetValue(ResetValue)
  ) u_generic (.clk_i, .rst_ni, .en_i, .d_i, .q_o);

endmodule
