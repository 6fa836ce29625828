// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// A register that is stored twice, once inverted. That keeps Yosys from merging the copies; a tool
// that also merges opposite registers must be told to keep each prim_flop.

module otbn_dup_flop #(
  parameter int               Width      = 1,
  parameter logic [Width-1:0] ResetValue = '0
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  logic [Width-1:0] d_i,
  output logic [Width-1:0] q_o,
  output logic             err_o
);

  logic [Width-1:0] value_q, inverse_q;

  prim_flop #(
    .Width     (Width),
    .ResetValue(ResetValue)
  ) u_value (
    .clk_i, .rst_ni, .d_i, .q_o(value_q)
  );

  prim_flop #(
    .Width     (Width),
    .ResetValue(~ResetValue)
  ) u_inverse (
    .clk_i, .rst_ni, .d_i(~d_i), .q_o(inverse_q)
  );

  assign q_o   = value_q;
  assign err_o = value_q != ~inverse_q;

endmodule
