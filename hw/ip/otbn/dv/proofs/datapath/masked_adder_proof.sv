// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The shares that leave the masked adder are those of a + b, or of twice a & b, whatever the shares
// of a and b and the random bits are.
module masked_adder_proof (
  input  logic             stage_i,
  input  logic [1:0][31:0] a_i,
  input  logic [1:0][31:0] b_i,
  input  logic             no_carries_i,
  input  logic [321:0]     random_i,
  output logic             bad_o
);

  logic [1:0][32:0] sum;
  logic [32:0] a, b;
  assign a = 33'(a_i[0] ^ a_i[1]);
  assign b = 33'(b_i[0] ^ b_i[1]);

  otbn_masked_adder u_adder (
    .clk_i(stage_i), .en_i(1'b1), .a_i, .b_i, .no_carries_i, .random_i, .sum_o(sum),
    .intg_err_o()
  );

  assign bad_o = (sum[0] ^ sum[1]) != (no_carries_i ? (a & b) << 1 : a + b);

endmodule
