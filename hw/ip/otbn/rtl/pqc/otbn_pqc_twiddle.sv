// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// TW, the lattice lanes' third operand, and the choice of its words.

`include "otbn_assert.svh"

module otbn_pqc_twiddle
  import otbn_pkg::wide_intg_t;
  import otbn_pqc_lanes_pkg::*;
  import otbn_pqc_ctrl_pkg::*;
(
  input  logic          clk_i,

  input  twiddle_ctrl_t ctrl_i,
  input  logic          kem_i,
  input  logic          write_i,
  input  wide_intg_t    wdr_i,
  // The previous instruction loaded TW: `dmem_rdata_i` is its value already in this cycle.
  input  logic          load_i,
  input  wide_intg_t    dmem_rdata_i,

  output vector_t       twiddles_o,
  output logic [7:0]    hints_o,
  output logic          intg_err_o
);

  // SEC_CM: TW.DATA_REG.INTEGRITY
  wide_intg_t tw_q, tw;
  assign tw = load_i ? dmem_rdata_i : tw_q;

  always_ff @(posedge clk_i) tw_q <= write_i ? wdr_i : tw;

  // The core checks a row as it arrives from DMEM.
  logic [7:0] word_err;
  otbn_intg_check u_check (
    .data_i(tw_q),
    .err_o (word_err)
  );
  assign intg_err_o = (ctrl_i.read || ctrl_i.read_hints) && !load_i && word_err != '0;

  vector_t words;
  for (genvar i = 0; i < 8; i++) begin : gen_words
    // SEC_CM: PQC.DATA_REG.SCA
    otbn_pqc_narrow u_narrow (
      .wide_i(tw[i][27:0]),
      .kem_i (ctrl_i.read && kem_i),
      .dsa_i (ctrl_i.read && !kem_i),
      .word_o(words[i])
    );
    assign hints_o[i] = tw[i][0] && ctrl_i.read_hints;
  end

  // Level k settles bit k of each word's index: its own below log2_count, else that of `first`.
  always_comb begin
    vector_t level;
    twiddles_o = words;
    for (int k = 0; k < 3; k++) begin
      level = twiddles_o;
      for (int i = 0; i < 8; i++) begin
        if (2'(k) >= ctrl_i.log2_count && ctrl_i.first[k] != i[k]) twiddles_o[i] = level[i^(1<<k)];
      end
    end
  end

  for (genvar i = 0; i < 8; i++) begin : gen_checks
    `OTBN_ASSERT_SETTLED(ChosenWord_A, twiddles_o[i] == words[
        (ctrl_i.first >> ctrl_i.log2_count << ctrl_i.log2_count) +
        3'(i % (1 << ctrl_i.log2_count))])
  end

endmodule
