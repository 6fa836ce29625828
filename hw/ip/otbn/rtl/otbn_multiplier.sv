// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// x * y + addend, unsigned and combinational, as one product or as two of half the width.
//
// The partial products and the addend meet in carry-save form, so one adder propagates carries.

`include "otbn_assert.svh"

module otbn_multiplier #(
  parameter int Width      = 4,      // a multiple of four
  parameter int WholeWidth = Width,  // without `dual_i`, the higher bits of x and y must be zero
  parameter bit HasAddend  = 1'b0,   // else `addend_i` must be zero
  parameter bit Fpga       = 1'b0    // leave the products of the halves to DSP blocks
) (
  input  logic [Width-1:0]   x_i,
  input  logic [Width-1:0]   y_i,
  input  logic [2*Width-1:0] addend_i,
  // Each half of the sum is that half of the addend plus the product of those halves of x and y,
  // modulo 2^Width.
  input  logic               dual_i,
  output logic [2*Width-1:0] sum_o,
  output logic               carry_o
);

  localparam int Half = Width / 2;
  localparam int Products = Fpga ? 3 : Half;
  localparam int Rows = Products + int'(HasAddend);

  typedef logic [2*Width:0] row_t;

  function automatic logic [Rows-1:0][2*Width:0] first_columns();
    first_columns = '1;
    for (int i = 1; i < Products; i++) first_columns[i] <<= Fpga ? Half : 2 * i;
  endfunction

  row_t rows[Rows], last_rows[2];

  if (Fpga) begin : gen_blocks
    logic [1:0][Half-1:0] x, y, crossed_y;
    assign {x, y}    = {x_i, y_i};
    assign crossed_y = dual_i ? '0 : y;
    assign rows[0]   = {1'b0, Width'(x[1]) * Width'(y[1]), Width'(x[0]) * Width'(y[0])};
    assign rows[1]   = row_t'({Width'(x[0]) * Width'(crossed_y[1]), Half'(0)});
    assign rows[2]   = row_t'({Width'(x[1]) * Width'(crossed_y[0]), Half'(0)});

  end else begin : gen_gates
    logic [Width+1:0] multiples[Half];

    otbn_multiples #(
      .Width     (Width),
      .WholeWidth(WholeWidth)
    ) u_multiples (
      .x_i, .y_i, .dual_i, .multiples_o(multiples)
    );

    for (genvar i = 0; i < Half; i++) begin : gen_rows
      localparam int Bits = (2 * i < Half ? WholeWidth : Width) + 2;
      assign rows[i] = row_t'(Bits'(multiples[i])) << 2 * i;
    end
  end

  otbn_carry_save #(
    .Rows (Rows),
    .Width($bits(row_t)),
    .From (first_columns())
  ) u_tree (
    .rows_i(rows),
    .cut_i (row_t'({HasAddend && dual_i}) << Width),
    .rows_o(last_rows)
  );

  if (HasAddend) begin : gen_addend
    assign rows[Products] = row_t'(addend_i);

    // An extra bit between the halves passes the carry on, or stops it.
    logic unused_link;
    assign {carry_o, sum_o[2*Width-1:Width], unused_link, sum_o[Width-1:0]} =
        {last_rows[0][2*Width:Width], !dual_i, last_rows[0][Width-1:0]} +
        {last_rows[1][2*Width:Width], 1'b0, last_rows[1][Width-1:0]};
  end else begin : gen_no_addend
    logic unused_addend;
    assign unused_addend    = ^addend_i;
    assign {carry_o, sum_o} = {1'b0, (2 * Width)'(last_rows[0] + last_rows[1])};
  end

  `OTBN_ASSERT_SETTLED(WholeProduct_A,
      dual_i || {carry_o, sum_o} == row_t'(x_i) * row_t'(y_i) + row_t'(addend_i))

  for (genvar i = 0; i < 2; i++) begin : gen_half_checks
    `OTBN_ASSERT_SETTLED(HalfProduct_A, !dual_i || sum_o[Width*i+:Width] ==
        Width'(x_i[Half*i+:Half]) * Width'(y_i[Half*i+:Half]) + addend_i[Width*i+:Width])
  end

endmodule
