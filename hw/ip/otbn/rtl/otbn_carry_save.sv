// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// Reduces many rows to two with the same sum, modulo 2^Width, in a tree of full adders.
//
// Rows are taken three at a time from the front of a queue, and their sums and carries join its
// back. So a row that arrives late should be given last.
module otbn_carry_save #(
  parameter int Rows  = 3,
  parameter int Width = 1
) (
  input  logic [Width-1:0] rows_i[Rows],
  // The columns that take no carry from the one below.
  input  logic [Width-1:0] cut_i,
  output logic [Width-1:0] rows_o[2]
);

  localparam int Adders = Rows - 2;

  logic [Width-1:0] queue[Rows+2*Adders]  /* verilator split_var */;

  for (genvar i = 0; i < Rows; i++) begin : gen_rows
    assign queue[i] = rows_i[i];
  end

  for (genvar i = 0; i < Adders; i++) begin : gen_adders
    logic [Width-1:0] a, b, c;
    assign a = queue[3*i];
    assign b = queue[3*i+1];
    assign c = queue[3*i+2];
    assign queue[Rows+2*i]   = (((a & b) | ((a ^ b) & c)) << 1) & ~cut_i;
    assign queue[Rows+2*i+1] = a ^ b ^ c;
  end

  assign rows_o[0] = queue[3*Adders];
  assign rows_o[1] = queue[3*Adders+1];

endmodule
