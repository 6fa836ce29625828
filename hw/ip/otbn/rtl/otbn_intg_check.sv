// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Flags each of some words whose check bits are wrong. Nothing is corrected.

module otbn_intg_check
  import otbn_pkg::*;
#(
  parameter int Words = BaseWordsPerWLEN
) (
  input  word_intg_t [Words-1:0] data_i,
  output logic [Words-1:0]       err_o
);

  logic [Words-1:0][31:0] data;
  word_intg_t [Words-1:0] right;

  otbn_intg_enc #(Words) u_enc (.data_i(data), .data_o(right));

  for (genvar i = 0; i < Words; i++) begin : gen_words
    assign data[i]  = data_i[i][31:0];
    assign err_o[i] = data_i[i] != right[i];
  end

endmodule
