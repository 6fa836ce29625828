// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Keccak's chi on rows in two shares, by domain-oriented masking (Gross et al., ePrint 2017/395).
//
// A bit a becomes a ^ (~b & c), where b and c follow it in its row. Each share's own terms leave at
// once, for the caller to store. The terms that have a factor from each share are hidden by a fresh
// bit, and stored here; a cycle later the caller XORs the two. The input must be shared uniformly.
//
// Without `chi_i` there are no products, and the state is only masked afresh.

module otbn_mk_chi #(
  parameter int Planes = 5,
  parameter int Slices = 1,
  localparam int Lanes = 5 * Planes
) (
  input  logic clk_i,

  // Straight from flops, as is all else.
  input  logic en_i,
  input  logic chi_i,

  input  logic [1:0][Lanes-1:0][Slices-1:0] state_i,
  input  logic [Lanes-1:0][Slices-1:0]      random_i,
  output logic [1:0][Lanes-1:0][Slices-1:0] own_o,
  output logic [1:0][Lanes-1:0][Slices-1:0] crossed_o,  // zero after a cycle without `en_i`
  output logic [1:0][Lanes-1:0]             parity_o    // of each of its lanes
);

  localparam int Width = Lanes * Slices;

  logic [Width-1:0] random;
  prim_blanker #(Width) u_random (.in_i(random_i), .en_i, .out_o(random));

  for (genvar i = 0; i < 2; i++) begin : gen_shares
    logic [Lanes-1:0][Slices-1:0] b, next_but_one;
    logic [Width-1:0] c, own, crossed, hidden;
    logic [Lanes-1:0] parity;

    for (genvar lane = 0; lane < Lanes; lane++) begin : gen_lanes
      localparam int Plane = lane - lane % 5;
      assign b[lane]            = state_i[i][Plane+(lane+1)%5] ^ {Slices{i == 0}};
      assign next_but_one[lane] = state_i[i][Plane+(lane+2)%5];
      // A parity over neighbouring lanes would see both shares of a bit.
      assign parity[lane]       = ^hidden[Slices*lane+:Slices];
    end

    prim_blanker #(Width) u_c (.in_i(next_but_one), .en_i(chi_i), .out_o(c));
    prim_and2 #(Width) u_own (.in0_i(b), .in1_i(c), .out_o(own));
    prim_and2 #(Width) u_crossed (.in0_i(b), .in1_i(gen_shares[1-i].c), .out_o(crossed));
    prim_xor2 #(Width) u_hide (.in0_i(crossed), .in1_i(random), .out_o(hidden));
    prim_flop #(Width) u_stage (.clk_i, .rst_ni(1'b1), .d_i(hidden), .q_o(crossed_o[i]));
    prim_flop #(Lanes) u_parity (.clk_i, .rst_ni(1'b1), .d_i(parity), .q_o(parity_o[i]));

    assign own_o[i] = state_i[i] ^ own;
  end

endmodule
