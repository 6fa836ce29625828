// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Reduces many rows to two with the same sum, modulo 2^Width, in a tree of full adders.
//
// Rows are taken three at a time from the front of a queue, and their sums and carries join its
// back. Below the first column in which all three have a bit, they are two rows already.

module otbn_carry_save #(
  parameter int                         Rows  = 3,
  parameter int                         Width = 1,
  // Each row is zero below its lowest bit that is set here.
  parameter logic [Rows-1:0][Width-1:0] From  = '1
) (
  input  logic [Width-1:0] rows_i[Rows],
  // The columns that take no carry from the one below.
  input  logic [Width-1:0] cut_i,
  output logic [Width-1:0] rows_o[2]
);

  localparam int Adders = Rows - 2;
  localparam int Entries = Rows + 2 * Adders;

  typedef logic [Width-1:0] row_t;

  function automatic logic [Entries-1:0][Width-1:0] columns();
    columns[Rows-1:0] = From;
    for (int i = 0; i < Adders; i++) begin
      row_t a = columns[3*i], b = columns[3*i+1], c = columns[3*i+2];
      row_t just_two = ((a & b) | (a & c) | (b & c)) & ~(a & b & c);
      columns[Rows+2*i]   = just_two != '0 ? just_two | (a & b & c) : (a & b & c) << 1;
      columns[Rows+2*i+1] = a | b | c;
    end
  endfunction

  localparam logic [Entries-1:0][Width-1:0] Columns = columns();

  row_t queue[Entries]  /* verilator split_var */;

  for (genvar i = 0; i < Rows; i++) begin : gen_rows
    assign queue[i] = rows_i[i];
  end

  for (genvar i = 0; i < Adders; i++) begin : gen_adders
    localparam row_t InA = Columns[3*i], InB = Columns[3*i+1], InC = Columns[3*i+2];
    localparam row_t Full = InA & InB & InC;
    // Below that, these bits of b and c stay apart from the sum, in the row of the carries.
    localparam row_t KeptB = InA & ~Full, KeptC = (InA | InB) & ~Full;

    row_t a, b, c, carries;
    assign a       = queue[3*i];
    assign b       = queue[3*i+1];
    assign c       = queue[3*i+2];
    assign carries = ((a & b) | ((a ^ b) & c)) & Full;

    assign queue[Rows+2*i]   = (carries << 1 & ~cut_i) | (b & KeptB) | (c & KeptC);
    assign queue[Rows+2*i+1] = a ^ (b & ~KeptB) ^ (c & ~KeptC);
  end

  assign rows_o[0] = queue[3*Adders];
  assign rows_o[1] = queue[3*Adders+1];

endmodule
