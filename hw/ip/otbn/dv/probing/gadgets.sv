// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The circuits that see both shares, with plain ports. A port's lower half is share 0.

// HPC3, with the register of x that its caller keeps.
module hpc3 (
  input  logic       clk_i,
  input  logic       en_i,
  input  logic [1:0] x_i,
  input  logic [1:0] y_i,
  input  logic [1:0] w_i,
  input  logic       r_i,
  input  logic       r_prime_i,
  output logic [1:0] z_o,
  output logic [1:0] err_o
);

  logic [1:0] x_q;
  always_ff @(posedge clk_i) if (en_i) x_q <= x_i;

  otbn_hpc3 u_gadget (.*, .x_stored_i(x_q));

endmodule

// One row of chi, with the register and the XOR that follow it in the state. The next round's
// theta then mixes the lanes of one share, as `mixed_o` does for two neighbours.
module chi_row (
  input  logic            clk_i,
  input  logic            chi_i,
  input  logic [1:0][4:0] state_i,
  input  logic [4:0]      random_i,
  output logic [1:0][4:0] state_o,
  output logic [1:0]      mixed_o
);

  logic [1:0][4:0] own, own_q, crossed;

  otbn_mk_chi #(
    .Planes(1)
  ) u_chi (
    .clk_i, .en_i(1'b1), .chi_i, .state_i, .random_i, .own_o(own), .crossed_o(crossed),
    .parity_o()
  );

  always_ff @(posedge clk_i) own_q <= own;
  assign state_o = own_q ^ crossed;
  assign mixed_o = {^state_o[1][1:0], ^state_o[0][1:0]};

endmodule

// The stream's datapath, in any of its modes.
module stream
  import otbn_masked_pkg::*;
  import otbn_mai_pkg::*;
(
  input  logic             clk_i,
  input  logic [2:0]       format_i,
  input  logic             bitwise_i,
  input  logic             joined_i,
  input  logic [31:0]      join_mask_i,
  input  logic [31:0]      random_i,
  input  logic [1:0][31:0] a_i,
  input  logic [1:0][31:0] b_i,
  input  logic [1:0][31:0] first_sum_i,
  input  logic [1:0][32:0] sum_i,
  output logic [1:0][31:0] a_o,
  output logic [1:0][31:0] b_o,
  output logic [1:0][31:0] result_o,
  output logic             err_o
);

  otbn_sec_lane u_lane (
    .clk_i, .join_mask_i, .random_i,
    .route_i   ({{3{format_i}}, bitwise_i, joined_i}),
    .advance_i (1'b1),
    .ring_i    ('{busy: 1'b0, a: a_i, b: b_i, sum: sum_i, first_sum: first_sum_i}),
    .ring_o    ({a_o, b_o, result_o}),
    .intg_err_o(err_o)
  );

endmodule
