// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Adds a WDR's check bits to a wide value.

module otbn_wdr_enc
  import otbn_pkg::*;
(
  input  logic [3:0][1:0][31:0] data_i,
  output wdr_t                  wdr_o
);

  logic [3:0][31:0] xors;
  word_intg_t [3:0] encoded;

  otbn_intg_enc #(4) u_enc (.data_i(xors), .data_o(encoded));

  for (genvar q = 0; q < 4; q++) begin : gen_quarters
    assign xors[q]  = data_i[q][0] ^ data_i[q][1];
    assign wdr_o[q] = '{checks: quarter_checks(encoded[q][38:32], ^data_i[q][1]), data: data_i[q]};
  end

  logic unused_xors;
  assign unused_xors = ^encoded;

endmodule
