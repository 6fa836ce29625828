// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Turns an instruction word into a control word. Encodings come from otbn_insn_pkg alone; each of
// the parts below gives all zeros for a word that is not a legal one of its own. A unit with
// instructions of its own brings one such part.

module otbn_decoder
  import otbn_insn_pkg::*;
  import otbn_ctrl_pkg::*;
#(
  parameter units_t Units = ExtendedUnits
) (
  input  logic [31:0] insn_i,
  output insn_ctrl_t  ctrl_o
);

  insn_e      insn;
  operands_t  ops;
  insn_ctrl_t base, bignum, pqc, masked, merged;

  assign insn = decode_insn(insn_i, Units);
  assign ops  = decode_operands(insn, insn_i);

  otbn_decoder_base #(
    .Units(Units)
  ) u_base (
    .insn_i(insn),
    .ops_i (ops),
    .ctrl_o(base)
  );

  otbn_decoder_bignum #(
    .Units(Units)
  ) u_bignum (
    .insn_i(insn),
    .ops_i (ops),
    .ctrl_o(bignum)
  );

  if (Units.pqc) begin : gen_pqc
    otbn_pqc_decoder u_pqc (
      .insn_i(insn),
      .ops_i (ops),
      .ctrl_o(pqc)
    );
  end else begin : gen_no_pqc
    assign pqc = '0;
  end

  if (Units.sec) begin : gen_masked
    otbn_masked_decoder u_masked (
      .insn_i(insn),
      .ops_i (ops),
      .ctrl_o(masked)
    );
  end else begin : gen_no_masked
    assign masked = '0;
  end

  assign merged = base | bignum | pqc | masked;

  always_comb begin
    ctrl_o         = merged;
    ctrl_o.valid   = 1'b1;
    ctrl_o.illegal = !merged.valid;
    ctrl_o.draws_urnd |= merged.ispr.read_urnd || merged.ispr.csr == CsrKindUrnd;
    ctrl_o.units.selected |= units_of(merged.units.read | merged.units.write);
  end

endmodule
