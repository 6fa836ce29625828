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

// The accelerator's ring while the stream uses it. The accelerator's own route is then zero.
module lent_ring (
  input  logic             clk_i,
  input  logic [3:0]       controls_i,
  input  logic [31:0]      q_i,
  input  logic [385:0]     random_i,
  input  logic [1:0][31:0] a_i,
  input  logic [1:0][31:0] b_i,
  input  logic [1:0][31:0] result_i,
  output logic [1:0][31:0] result_o,
  output logic [1:0][32:0] sum_o,
  output logic [1:0][31:0] first_sum_o,
  output logic [1:0]       status_o
);

  otbn_mai_lane u_lane (
    .clk_i, .q_i, .result_o, .sum_o, .first_sum_o,
    .route_i           ('0),
    .a_i               ('0),
    .b_i               ('0),
    .tick_i            (controls_i[0]),
    .flush_i           (controls_i[1]),
    .guest_advance_i   (controls_i[2]),
    .guest_no_carries_i(controls_i[3]),
    .masks_i           (random_i[63:0]),
    .gadgets_i         (random_i[385:64]),
    .guest_i           ({a_i, b_i, result_i}),
    .skip_o            (status_o[0]),
    .intg_err_o        (status_o[1])
  );

endmodule

// The accelerator's registers, and their ways to and from the ring.
module accelerator
  import otbn_unit_pkg::*;
  import otbn_mai_pkg::*;
(
  input  logic                 clk_i,
  input  logic                 rst_ni,
  input  unit_req_t            req_i,
  input  unit_step_t           step_i,
  output unit_rsp_t            rsp_o,
  input  logic [31:0]          q_i,
  input  otbn_urnd_pkg::urnd_t urnd_i,
  output logic                 urnd_needed_o,
  input  mai_guest_ctrl_t      guest_ctrl_i,
  input  mai_guest_data_t      guest_data_i,
  input  mai_guest_step_t      guest_step_i,
  output logic                 busy_o,
  output logic [1:0][31:0]     a_o,
  output logic [1:0][31:0]     b_o,
  output logic [1:0][32:0]     sum_o,
  output logic [1:0][31:0]     first_sum_o
);

  otbn_mai u_mai (.*, .view_o({busy_o, a_o, b_o, sum_o, first_sum_o}));

endmodule
