// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// A data register with its parity. It has no reset, so `err_o` means nothing until it is written.

module otbn_parity_flop #(
  parameter int Width = 1,
  parameter int Bits  = 1
) (
  input  logic             clk_i,
  input  logic             en_i,
  input  logic [Width-1:0] d_i,
  output logic [Width-1:0] q_o,
  output logic             err_o
);

  prim_flop_en #(Width) u_data (.clk_i, .rst_ni(1'b1), .en_i, .d_i, .q_o);

  otbn_parity #(
    .Width(Width),
    .Bits (Bits)
  ) u_parity (
    .clk_i, .rst_ni(1'b1), .en_i, .d_i, .q_i(q_o), .err_o
  );

endmodule
