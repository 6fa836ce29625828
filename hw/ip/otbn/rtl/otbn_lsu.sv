// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The load/store unit. Words and rows go to and from DMEM with the check bits that they have.

module otbn_lsu
  import otbn_pkg::*;
  import otbn_ctrl_pkg::*;
#(
  parameter bit PqcEn = 1'b1
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  mem_ctrl_t   ctrl_i,
  input  logic [31:0] addr_i,
  input  logic        first_step_i,  // a read is made in an instruction's first cycle
  input  logic        commit_i,      // and a write in its last

  input  word_intg_t word_i,
  input  wide_intg_t row_i,
  input  wide_t      stream_i,
  input  logic       stream_store_i,  // a packed store has finished a row
  output word_intg_t word_o,

  output logic                        dmem_req_o,
  output logic                        dmem_write_o,
  output logic [DmemIndexWidth-1:0]   dmem_addr_o,
  output logic [BaseWordsPerWLEN-1:0] dmem_wmask_o,
  output wide_intg_t                  dmem_wdata_o,
  input  wide_intg_t                  dmem_rdata_i,

  output logic bad_addr_o,
  output logic intg_err_o,
  output logic state_err_o
);

  access_t access;
  logic read;
  logic [BaseWordsPerWLEN-1:0] words, words_read, bad_words;

  assign access     = ctrl_i.read | ctrl_i.write;
  assign bad_addr_o = (|access && addr_i >= DmemSizeByte) || (access.word && addr_i[1:0] != '0) ||
                      (access.row && addr_i[4:0] != '0);

  assign words        = access.word ? BaseWordsPerWLEN'(1) << addr_i[4:2] : '1;
  assign read         = |ctrl_i.read && first_step_i;
  assign dmem_write_o = |ctrl_i.write;
  assign dmem_req_o   = read || (dmem_write_o && commit_i && (!access.stream || stream_store_i));
  assign dmem_addr_o  = addr_i[5+:DmemIndexWidth];
  assign dmem_wmask_o = words;

  wide_intg_t stream_row;
  otbn_intg_enc u_stream_enc (
    .data_i(stream_i),
    .data_o(stream_row)
  );

  wide_intg_t sources[3];
  assign sources = '{stream_row, row_i, {BaseWordsPerWLEN{word_i}}};

  otbn_wide_mux #(
    .Width (ExtWLEN),
    .Inputs(3)
  ) u_wdata_mux (
    .in_i (sources),
    .sel_i({ctrl_i.write.word, ctrl_i.write.row, PqcEn && ctrl_i.write.stream}),
    .out_o(dmem_wdata_o)
  );

  // A word load is still in the execute stage when its data arrives.
  always_comb begin
    word_o = '0;
    for (int i = 0; i < BaseWordsPerWLEN; i++) begin
      if (ctrl_i.read.word && words_read[i]) word_o |= dmem_rdata_i[i];
    end
  end

  // SEC_CM: DATA.MEM.INTEGRITY
  otbn_dup_flop #(
    .Width(BaseWordsPerWLEN)
  ) u_words_read (
    .clk_i,
    .rst_ni,
    .d_i  (read ? words : '0),
    .q_o  (words_read),
    .err_o(state_err_o)
  );

  otbn_intg_check u_check (
    .data_i(dmem_rdata_i),
    .err_o (bad_words)
  );

  assign intg_err_o = |(bad_words & words_read);

endmodule
