// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// A register that is stored twice, once inverted. That keeps Yosys from merging the copies; a tool
// that also merges opposite registers must be told to keep them.

module otbn_dup_flop #(
  parameter int Width = 1
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  logic [Width-1:0] d_i,
  output logic [Width-1:0] q_o,
  output logic             err_o
);

  logic [Width-1:0] value_q, inverse_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      value_q   <= '0;
      inverse_q <= '1;
    end else begin
      value_q   <= d_i;
      inverse_q <= ~d_i;
    end
  end

  assign q_o   = value_q;
  assign err_o = value_q != ~inverse_q;

endmodule
