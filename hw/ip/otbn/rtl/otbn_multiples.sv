// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The partial products of a multiplier: x times each two bits of y.
//
// Each is a choice among 0, x, 2x and 3x, and one adder makes 3x for all. That halves the full
// adders which sum them, and a choice is a third of the size of a full adder.

module otbn_multiples #(
  parameter  int Width      = 4,
  parameter  int WholeWidth = Width,
  localparam int Half       = Width / 2
) (
  input  logic [Width-1:0] x_i,
  input  logic [Width-1:0] y_i,
  input  logic             dual_i,  // each half of y meets only that half of x
  output logic [Width+1:0] multiples_o[Half]
);

  typedef logic [Width+1:0] multiple_t;

  logic [Half-1:0] low, high;
  assign {high, low} = x_i;

  // x + 2x. An extra bit between the halves passes the carry on, or catches it.
  logic [Half+1:0] triple_high;
  logic [Half-1:0] triple_low;
  logic            caught;
  assign {triple_high, caught, triple_low} =
      {2'b0, high, !dual_i, low} + {1'b0, high, low[Half-1] && !dual_i, 1'b0, low << 1};

  // What the lower and the upper half of y multiply.
  multiple_t single[2], triple[2];
  assign single[0] = dual_i ? multiple_t'(low) : multiple_t'(x_i[WholeWidth-1:0]);
  assign single[1] = {2'b0, high, dual_i ? Half'(0) : low};
  assign triple[0] = dual_i ? multiple_t'({2'(caught) + 2'(low[Half-1]), triple_low})
                            : multiple_t'({triple_high[WholeWidth-Half+1:0], triple_low});
  assign triple[1] = {triple_high, dual_i ? Half'(0) : triple_low};

  for (genvar i = 0; i < Half; i++) begin : gen_digits
    localparam int Side = 2 * i / Half;
    // A digit that has a bit above WholeWidth is 2 or 3 only in `dual_i`.
    localparam multiple_t Reached = 2 * i + 1 < WholeWidth ? '1 : '1 << Half;

    logic [1:0] digit;
    assign digit = y_i[2*i+:2];
    assign multiples_o[i] = (digit == 2'd1 ? single[Side] : '0) |
                            (digit == 2'd2 ? single[Side] << 1 & Reached : '0) |
                            (digit == 2'd3 ? triple[Side] & Reached : '0);
  end

endmodule
