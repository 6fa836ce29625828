// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The one port of a memory of rows of words, which the core and the host take turns to own.
//
// Words keep their check bits: none are made or checked here. Scrambling only XORs a keystream, so
// a flipped cell stays a single flipped bit, which the reader is certain to detect.

`include "prim_assert.sv"

module otbn_mem_port
  import otbn_shell_pkg::*;
#(
  parameter  int Rows     = 1024,
  parameter  int RowWords = 8,
  localparam int RowAw    = $clog2(Rows)
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  logic key_valid_i,
  input  logic core_owns_i,
  input  logic host_owns_i,

  // Read data follows its request by one cycle, and is zero for the side that does not own.
  input  logic                      core_req_i,
  input  logic                      core_write_i,
  input  logic [RowAw-1:0]          core_row_i,
  input  logic [RowWords-1:0]       core_word_en_i,
  input  word_intg_t [RowWords-1:0] core_wdata_i,
  output word_intg_t [RowWords-1:0] core_rdata_o,

  input  logic                        host_req_i,
  input  logic                        host_write_i,
  input  logic [WindowIndexWidth-1:0] host_index_i,
  input  word_intg_t                  host_wdata_i,
  output word_intg_t                  host_rdata_o,

  output logic                      ram_req_o,
  output logic                      ram_write_o,
  output logic [RowAw-1:0]          ram_row_o,
  output word_intg_t [RowWords-1:0] ram_wdata_o,
  output word_intg_t [RowWords-1:0] ram_wmask_o,
  input  word_intg_t [RowWords-1:0] ram_rdata_i,

  output logic fault_o
);

  localparam int WordWidth = $bits(word_intg_t);
  localparam int WordAw = prim_util_pkg::vbits(RowWords);

  logic                host_reads_q;
  logic [RowWords-1:0] word_en;
  logic [WordAw-1:0]   host_word, host_word_q;

  assign host_word = WordAw'(int'(host_index_i) % RowWords);

  always_comb begin
    {ram_req_o, ram_write_o, ram_row_o, word_en, ram_wdata_o} = '0;
    if (!key_valid_i) begin
      // The RAM primitive keeps the last row written, unscrambled. A write of no words evicts it.
      {ram_req_o, ram_write_o} = '1;
    end else if (core_owns_i) begin
      {ram_req_o, ram_write_o} = {core_req_i, core_write_i};
      ram_row_o                = core_row_i;
      word_en                  = core_word_en_i;
      ram_wdata_o              = core_wdata_i;
    end else if (host_owns_i && host_req_i) begin
      {ram_req_o, ram_write_o} = {1'b1, host_write_i};
      ram_row_o                = RowAw'(int'(host_index_i) / RowWords);
      word_en                  = RowWords'(1) << host_word;
      ram_wdata_o              = {RowWords{host_wdata_i}};
    end
  end

  for (genvar w = 0; w < RowWords; w++) begin : gen_mask
    assign ram_wmask_o[w] = {WordWidth{word_en[w]}};
  end

  // SEC_CM: HOST.CTRL.REDUN
  otbn_dup_flop #(
    .Width(1 + WordAw)
  ) u_host_read (
    .clk_i,
    .rst_ni,
    .d_i  ({host_owns_i && host_req_i && !host_write_i, host_req_i ? host_word : host_word_q}),
    .q_o  ({host_reads_q, host_word_q}),
    .err_o(fault_o)
  );

  assign core_rdata_o = core_owns_i ? ram_rdata_i : '0;
  assign host_rdata_o = host_reads_q ? ram_rdata_i[host_word_q] : '0;

  `ASSERT(OneOwner_A, !(core_owns_i && host_owns_i))
  `ASSERT(CoreIsServed_A, core_req_i |-> core_owns_i && key_valid_i)

endmodule
