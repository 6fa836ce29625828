// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Adds check bits to each word of a wide value.

module otbn_wide_intg_enc
  import otbn_pkg::*;
(
  input  wide_t      data_i,
  output wide_intg_t data_o
);

  for (genvar i = 0; i < BaseWordsPerWLEN; i++) begin : gen_words
    assign data_o[i] = add_intg(data_i[32*i+:32]);
  end

endmodule
