// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Guards one share of the masked Keccak state, by watching what enters and leaves it.
//
// Theta, rho and pi keep the parity of the whole state, and in each pass all of it leaves for chi.
// So the parity of what leaves must be that of what entered in the pass before, wherever a bit has
// flipped in between. That takes half the gates of a parity over the flops. The last pass has no
// linear steps, so from then on each row's own parity is known, and is checked when it is opened.

module otbn_mk_parity
  import otbn_pkg::*;
  import otbn_masked_pkg::*;
(
  input  logic clk_i,

  input  logic clear_i,
  input  logic shift_i,
  input  logic first_i,  // the first shift of a pass

  input  logic [24:0][15:0] leaving_i,
  input  logic [24:0][15:0] own_i,
  input  logic [24:0]       crossed_parity_i,

  input  logic [KeccakRows-1:0] open_i,
  input  wide_t                 row_i,
  input  logic [KeccakRows-1:0] flip_i,  // these rows are XORed with an odd number of ones

  output logic err_o
);

  logic [KeccakRows-1:0] entering, rows_q;
  logic balance_q, verdict_q;

  for (genvar r = 0; r < KeccakRows; r++) begin : gen_rows
    localparam int Lanes = r < KeccakRows - 1 ? 4 : 1;
    assign entering[r] = (shift_i && ^own_i[4*r+:Lanes]) ^ ^crossed_parity_i[4*r+:Lanes];
  end

  always_ff @(posedge clk_i) begin
    rows_q    <= (first_i ? '0 : rows_q) ^ entering ^ flip_i;
    balance_q <= balance_q ^ (first_i && ^rows_q) ^ (shift_i && ^leaving_i);
    verdict_q <= (balance_q && !shift_i) || ^row_i != |(open_i & rows_q);
    if (clear_i) {rows_q, balance_q, verdict_q} <= '0;
  end

  assign err_o = verdict_q;

endmodule
