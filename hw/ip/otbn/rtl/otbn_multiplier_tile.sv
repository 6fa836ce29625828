// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// One tile of the multiplier array: 23 x 23 bits, or twice 12 x 12.
module otbn_multiplier_tile (
  // Bit 23 of each must be zero unless `split_i`.
  input  logic [23:0] x_i,
  input  logic [23:0] y_i,
  // The product is {x[23:12] * y[23:12], x[11:0] * y[11:0]}.
  input  logic        split_i,
  // The product is their sum.
  output logic [47:0] rows_o[2]
);

  // What the bits of y's lower half, of its upper half, and bit 23 alone, multiply.
  logic [23:0] x_for_lower, x_for_upper, x_for_top;
  assign x_for_lower = {1'b0, x_i[22:12] & {11{!split_i}}, x_i[11:0]};
  assign x_for_upper = {x_i[23:12], x_i[11:0] & {12{!split_i}}};
  assign x_for_top   = {x_i[23:12], 12'b0};

  logic [47:0] rows[24];
  for (genvar i = 0; i < 24; i++) begin : gen_rows
    logic [23:0] x;
    assign x       = i < 12 ? x_for_lower : i < 23 ? x_for_upper : x_for_top;
    assign rows[i] = {24'b0, x & {24{y_i[i]}}} << i;
  end

  otbn_carry_save #(
    .Rows (24),
    .Width(48)
  ) u_tree (
    .rows_i(rows),
    .cut_i ('0),
    .rows_o
  );

endmodule
