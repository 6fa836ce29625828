// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The coefficients in a register's word, in the lanes' format. Zero if neither ring is chosen.
module otbn_pqc_narrow
  import otbn_pqc_lanes_pkg::*;
(
  input  logic [27:0] wide_i,
  input  logic        kem_i,
  input  logic        dsa_i,
  output word_t       word_o
);

  word_t kem, dsa;
  prim_blanker #(24) u_kem (.in_i({wide_i[27:16], wide_i[11:0]}), .en_i(kem_i), .out_o(kem));
  prim_blanker #(24) u_dsa (.in_i({1'b0, wide_i[22:0]}), .en_i(dsa_i), .out_o(dsa));
  assign word_o = kem | dsa;

endmodule
