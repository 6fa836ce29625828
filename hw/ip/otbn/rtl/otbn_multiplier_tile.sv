// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// One tile of the multiplier array: 23 x 23 bits, or twice 12 x 12.
module otbn_multiplier_tile (
  // Bit 23 of each must be zero unless `split_i`.
  input  logic [23:0] x_i,
  input  logic [23:0] y_i,
  // The product is {x[23:12] * y[23:12], x[11:0] * y[11:0]}.
  input  logic        split_i,
  output logic [47:0] product_o
);

  logic [47:0] x_lo, x_hi, y_lo, y_hi, x_cross, y_cross;
  assign x_lo = 48'(x_i[11:0]);
  assign y_lo = 48'(y_i[11:0]);
  assign x_hi = 48'({x_i[23:12], 12'b0});
  assign y_hi = 48'({y_i[23:12], 12'b0});
  assign x_cross = 48'({x_i[22:12] & {11{!split_i}}, 12'b0});
  assign y_cross = 48'({y_i[22:12] & {11{!split_i}}, 12'b0});

  assign product_o = x_lo * y_lo + x_cross * y_lo + x_lo * y_cross + x_hi * y_hi;

endmodule
