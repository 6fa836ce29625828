// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// The core's one multiplier array: unsigned and combinational.
//
// The MAC uses it as one 64 x 64 multiplier, or as two 32 x 32 ones. With the extension it is cut
// into nine tiles, and the lattice lanes borrow the eight outer ones:
//
//                b[63:41]  b[40:23]  b[22:0]
//     a[22:0]     lane 2    lane 1    lane 0
//     a[40:23]    lane 4    centre    lane 3
//     a[63:41]    lane 7    lane 6    lane 5
//
// The cut between the 32 x 32 products halves the centre tile, so it needs only operand masks.
// Whichever user is idle holds its inputs at zero, and sees zero at its outputs.
module otbn_multiplier
  import otbn_pqc_pkg::*;
#(
  parameter bit PqcEn = 1'b1
) (
  input  logic [63:0]  a_i,
  input  logic [63:0]  b_i,
  // The product is {a[63:32] * b[63:32], a[31:0] * b[31:0]}.
  input  logic         dual_i,
  output logic [127:0] product_o,

  input  pqc_mul_req_t lanes_i,
  output pqc_mul_rsp_t lanes_o
);

  // What each half of `a` is multiplied by.
  logic [1:0][63:0] b_for_half;
  assign b_for_half[0] = {b_i[63:32] & {32{!dual_i}}, b_i[31:0]};
  assign b_for_half[1] = {b_i[63:32], b_i[31:0] & {32{!dual_i}}};

  if (!PqcEn) begin : gen_plain
    always_comb begin
      product_o = '0;
      for (int i = 0; i < 64; i++) product_o += {64'b0, b_for_half[i/32] & {64{a_i[i]}}} << i;
    end

    logic unused_lanes;
    assign unused_lanes = ^lanes_i;
    assign lanes_o = '0;

  end else begin : gen_tiled
    localparam int Outer = 23;
    localparam int Inner = 64 - 2 * Outer;
    localparam int Lsb[3] = '{0, Outer, Outer + Inner};
    localparam int Size[3] = '{Outer, Inner, Outer};

    // Each tile's product, at its weight.
    logic [127:0] term[8];

    for (genvar lane = 0; lane < 8; lane++) begin : gen_lanes
      localparam int Tile = lane < 4 ? lane : lane + 1;
      localparam int Row = Tile / 3;
      localparam int Col = Tile % 3;

      logic [23:0] mac_x, mac_y;
      if (Row == 1) begin : gen_middle_row
        // This row spans both halves of `a`, but each of its outer tiles meets one half of `b`.
        localparam logic [63:0] OtherHalf = Col == 0 ? {{32{1'b1}}, 32'b0} : {32'b0, {32{1'b1}}};
        assign mac_x = 24'({a_i[Outer+:Inner] & ~(OtherHalf[Outer+:Inner] & {Inner{dual_i}})});
        assign mac_y = 24'(b_i[Lsb[Col]+:Outer]);
      end else begin : gen_outer_row
        assign mac_x = 24'(a_i[Lsb[Row]+:Outer]);
        assign mac_y = 24'(b_for_half[Row/2][Lsb[Col]+:Size[Col]]);
      end

      logic [47:0] product;
      otbn_multiplier_tile u_tile (
        .x_i      (mac_x | lanes_i.x[lane]),
        .y_i      (mac_y | lanes_i.y[lane]),
        .split_i  (lanes_i.split),
        .product_o(product)
      );

      // SEC_CM: PQC.DATA_REG.SCA
      localparam int Bits = Size[Row] + Size[Col];
      assign lanes_o[lane] = product & {48{lanes_i.en}};
      assign term[lane] = 128'({Bits'(product) & {Bits{!lanes_i.en}}}) << (Lsb[Row] + Lsb[Col]);
    end

    // Terms that do not overlap are joined without an adder. The centre tile's rows come last.
    always_comb begin
      product_o = (term[0] | term[4]) + (term[1] | term[6]) + (term[3] | term[7]) +
                  term[2] + term[5];
      for (int i = Outer; i < Outer + Inner; i++) begin
        product_o += 128'({b_for_half[i/32][Outer+:Inner] & {Inner{a_i[i]}}}) << (Outer + i);
      end
    end
  end

endmodule
