// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Turns an instruction word into a control word. Encodings come from otbn_insn_pkg alone; each of
// the three parts below gives all zeros for a word that is not a legal one of its own.

module otbn_decoder
  import otbn_insn_pkg::*;
  import otbn_ctrl_pkg::*;
#(
  parameter bit PqcEn = 1'b1
) (
  input  logic [31:0] insn_i,
  output ctrl_t       ctrl_o
);

  insn_e     insn;
  operands_t ops;
  ctrl_t     base, bignum, pqc, merged;

  assign insn = decode_insn(insn_i, PqcEn);
  assign ops  = decode_operands(insn, insn_i);

  otbn_decoder_base u_base (
    .insn_i(insn),
    .ops_i (ops),
    .ctrl_o(base)
  );

  otbn_decoder_bignum u_bignum (
    .insn_i(insn),
    .ops_i (ops),
    .ctrl_o(bignum)
  );

  if (PqcEn) begin : gen_pqc
    otbn_decoder_pqc u_pqc (
      .insn_i(insn),
      .ops_i (ops),
      .ctrl_o(pqc)
    );
  end else begin : gen_stock
    assign pqc = '0;
  end

  assign merged = base | bignum | pqc;

  always_comb begin
    ctrl_o         = merged;
    ctrl_o.valid   = 1'b1;
    ctrl_o.illegal = !merged.valid;
  end

endmodule
