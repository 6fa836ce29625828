// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// The core's one multiplier array: a * b + addend, unsigned and combinational.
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
// Whichever user is idle holds its inputs at zero, and the other's products do not reach it.
//
// The core's longest path goes from the lanes' operands through the tiles to the MAC. So the tiles
// and the addend meet in carry-save form, and only one adder on that path propagates carries.

`include "otbn_assert.svh"

module otbn_multiplier
  import otbn_pqc_pkg::*;
#(
  parameter bit PqcEn = 1'b1
) (
  input  logic [63:0]  a_i,
  input  logic [63:0]  b_i,
  input  logic [127:0] addend_i,
  // Each half of the sum is that half of the addend plus the product of those halves of a and b,
  // modulo 2^64.
  input  logic         dual_i,
  output logic [127:0] sum_o,
  output logic         carry_o,

  input  pqc_mul_req_t lanes_i,
  output pqc_mul_rsp_t lanes_o
);

  localparam int Width = 129;
  typedef logic [Width-1:0] row_t;

  // What each half of `a` is multiplied by.
  logic [1:0][63:0] b_for_half;
  assign b_for_half[0] = {b_i[63:32] & {32{!dual_i}}, b_i[31:0]};
  assign b_for_half[1] = {b_i[63:32], b_i[31:0] & {32{!dual_i}}};

  localparam int Rows = PqcEn ? 11 : 65;
  row_t rows[Rows], last_rows[2];

  if (!PqcEn) begin : gen_plain
    for (genvar i = 0; i < 64; i++) begin : gen_rows
      assign rows[i] = row_t'({b_for_half[i/32] & {64{a_i[i]}}}) << i;
    end
    assign rows[64] = row_t'(addend_i);

    logic unused_lanes;
    assign unused_lanes = ^lanes_i;
    assign lanes_o = '0;

  end else begin : gen_tiled
    localparam int Outer = 23;
    localparam int Inner = 64 - 2 * Outer;
    localparam int Lsb[3] = '{0, Outer, Outer + Inner};
    localparam int Size[3] = '{Outer, Inner, Outer};

    // The two rows of each tile's product, at its weight.
    row_t term[8][2];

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

      logic [47:0] product[2];
      otbn_multiplier_tile u_tile (
        .x_i    (mac_x | lanes_i.x[lane]),
        .y_i    (mac_y | lanes_i.y[lane]),
        .split_i(lanes_i.split),
        .rows_o (product)
      );

      // SEC_CM: PQC.DATA_REG.SCA
      localparam int Bits = Size[Row] + Size[Col];
      assign lanes_o[lane] = (product[0] + product[1]) & {48{lanes_i.en}};
      for (genvar i = 0; i < 2; i++) begin : gen_terms
        assign term[lane][i] = row_t'({Bits'(product[i]) & {Bits{!lanes_i.en}}})
                               << (Lsb[Row] + Lsb[Col]);
      end
    end

    logic [2*Inner-1:0] centre_rows[Inner], centre[2];
    for (genvar i = 0; i < Inner; i++) begin : gen_centre_rows
      logic [Inner-1:0] b;
      assign b              = b_for_half[(Outer+i)/32][Outer+:Inner];
      assign centre_rows[i] = {Inner'(0), b & {Inner{a_i[Outer+i]}}} << i;
    end

    otbn_carry_save #(
      .Rows (Inner),
      .Width(2 * Inner)
    ) u_centre (
      .rows_i(centre_rows),
      .cut_i ('0),
      .rows_o(centre)
    );

    // Terms that do not overlap share a row.
    assign rows[0] = row_t'(addend_i);
    for (genvar i = 0; i < 2; i++) begin : gen_rows
      assign rows[1+i] = term[0][i] | (row_t'(centre[i]) << 2 * Outer) | term[7][i];
      assign rows[3+i] = term[1][i] | term[4][i];
      assign rows[5+i] = term[3][i] | term[6][i];
      assign rows[7+i] = term[2][i];
      assign rows[9+i] = term[5][i];
    end
  end

  otbn_carry_save #(
    .Rows (Rows),
    .Width(Width)
  ) u_tree (
    .rows_i(rows),
    .cut_i (row_t'(dual_i) << 64),
    .rows_o(last_rows)
  );

  // An extra bit between the halves passes the carry on, or stops it.
  logic unused_link;
  assign {carry_o, sum_o[127:64], unused_link, sum_o[63:0]} =
      {last_rows[0][128:64], !dual_i, last_rows[0][63:0]} +
      {last_rows[1][128:64], 1'b0, last_rows[1][63:0]};

  `OTBN_ASSERT_SETTLED(WholeProduct_A,
      dual_i || {carry_o, sum_o} == row_t'(a_i) * row_t'(b_i) + row_t'(addend_i))

  for (genvar i = 0; i < 2; i++) begin : gen_half_checks
    `OTBN_ASSERT_SETTLED(HalfProduct_A,
        !dual_i || sum_o[64*i+:64] == 64'(a_i[32*i+:32]) * 64'(b_i[32*i+:32]) + addend_i[64*i+:64])
  end

  for (genvar i = 0; i < 8; i++) begin : gen_lane_checks
    `OTBN_ASSERT_SETTLED(LaneProduct_A,
        lanes_o[i] == (!lanes_i.split ? 48'(lanes_i.x[i]) * 48'(lanes_i.y[i]) :
                       {24'(lanes_i.x[i][23:12]) * 24'(lanes_i.y[i][23:12]),
                        24'(lanes_i.x[i][11:0]) * 24'(lanes_i.y[i][11:0])}))
  end

endmodule
