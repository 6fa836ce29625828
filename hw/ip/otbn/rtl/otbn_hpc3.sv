// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The masked gadget HPC3o (Cassiers et al., IACR ePrint 2023/1600), on each bit of two-share
// vectors: z = w ^ (x & y), one enabled cycle later. With w at zero it is HPC3.
//
// Share i of z is w_i ^ r' ^ (x_i & y), but y is never formed. The other share of y is hidden by r
// and registered before it meets anything of share i. Each gate is a primitive, so that synthesis
// can be told to keep this shape.

module otbn_hpc3 #(
  parameter int Width = 1
) (
  input  logic clk_i,
  input  logic en_i,

  input  logic [1:0][Width-1:0] x_i,
  // What x_i was in the last enabled cycle. The caller stores it, as gadgets may have the same x.
  input  logic [1:0][Width-1:0] x_stored_i,
  input  logic [1:0][Width-1:0] y_i,
  input  logic [1:0][Width-1:0] w_i,
  // Fresh random bits, straight from flops.
  input  logic [Width-1:0]      r_i,
  input  logic [Width-1:0]      r_prime_i,
  output logic [1:0][Width-1:0] z_o,
  output logic [1:0]            err_o
);

  for (genvar i = 0; i < 2; i++) begin : gen_shares
    logic [Width-1:0] y, product, w, inner, y_q, inner_q, crossed;

    prim_xor2 #(Width) u_hide_y (.in0_i(y_i[i]), .in1_i(r_i), .out_o(y));
    prim_xor2 #(Width) u_hide_w (.in0_i(w_i[i]), .in1_i(r_prime_i), .out_o(w));
    prim_and2 #(Width) u_product (.in0_i(x_i[i]), .in1_i(y), .out_o(product));
    prim_xor2 #(Width) u_inner (.in0_i(product), .in1_i(w), .out_o(inner));

    // A wipe flushes these, so they need no reset.
    otbn_parity_flop #(2 * Width) u_stage (
      .clk_i, .en_i, .d_i({y, inner}), .q_o({y_q, inner_q}), .err_o(err_o[i])
    );

    prim_and2 #(Width) u_crossed (
      .in0_i(x_stored_i[i]), .in1_i(gen_shares[1-i].y_q), .out_o(crossed)
    );
    prim_xor2 #(Width) u_sum (.in0_i(inner_q), .in1_i(crossed), .out_o(z_o[i]));
  end

endmodule
