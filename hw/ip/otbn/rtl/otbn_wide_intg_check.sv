// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Flags each word of a wide value whose check bits are wrong. Nothing is corrected.

module otbn_wide_intg_check
  import otbn_pkg::*;
(
  input  wide_intg_t                  data_i,
  output logic [BaseWordsPerWLEN-1:0] err_o
);

  for (genvar i = 0; i < BaseWordsPerWLEN; i++) begin : gen_words
    assign err_o[i] = !intg_ok(data_i[i]);
  end

endmodule
