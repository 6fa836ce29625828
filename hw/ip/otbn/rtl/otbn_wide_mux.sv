// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// A one-hot multiplexer of wide values, which gives zero if no input is selected.
//
// It has the gates of prim_onehot_mux, grouped by input instead of by bit. A simulator then handles
// whole words, which matters for the ten thousand bits of the register file.

module otbn_wide_mux #(
  parameter int Width  = 256,
  parameter int Inputs = 2
) (
  input  logic [Width-1:0]  in_i[Inputs],
  input  logic [Inputs-1:0] sel_i,
  output logic [Width-1:0]  out_o
);

  logic [Width-1:0] blanked[Inputs];

  for (genvar i = 0; i < Inputs; i++) begin : gen_inputs
    prim_blanker #(Width) u_blanker (.in_i(in_i[i]), .en_i(sel_i[i]), .out_o(blanked[i]));
  end

  always_comb begin
    out_o = '0;
    for (int i = 0; i < Inputs; i++) out_o |= blanked[i];
  end

endmodule
