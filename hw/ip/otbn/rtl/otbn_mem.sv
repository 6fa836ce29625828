// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// A scrambled memory of rows of words, which the core and the host take turns to own.
//
// Words keep their check bits: none are made or checked here. Scrambling only XORs a keystream, so
// a flipped cell stays a single flipped bit, which the reader is certain to detect.

`include "prim_assert.sv"

module otbn_mem
  import otbn_shell_pkg::*;
#(
  parameter  int Rows     = 1024,
  parameter  int RowWords = 8,
  localparam int RowAw    = $clog2(Rows)
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  scramble_key_t                key_i,
  input  logic                         key_valid_i,
  input  prim_ram_1p_pkg::ram_1p_cfg_t cfg_i,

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

  output logic fault_o
);

  localparam int WordWidth = $bits(word_intg_t);
  localparam int WordAw = prim_util_pkg::vbits(RowWords);

  logic                      req, write, host_reads_q;
  logic [RowAw-1:0]          row;
  logic [RowWords-1:0]       word_en;
  logic [WordAw-1:0]         host_word, host_word_q;
  word_intg_t [RowWords-1:0] wdata, wmask, rdata;

  assign host_word = WordAw'(int'(host_index_i) % RowWords);

  always_comb begin
    {req, write, row, word_en, wdata} = '0;
    if (!key_valid_i) begin
      // The RAM primitive keeps the last row written, unscrambled. A write of no words evicts it.
      {req, write} = '1;
    end else if (core_owns_i) begin
      {req, write, row} = {core_req_i, core_write_i, core_row_i};
      word_en           = core_word_en_i;
      wdata             = core_wdata_i;
    end else if (host_owns_i && host_req_i) begin
      {req, write, row} = {1'b1, host_write_i, RowAw'(int'(host_index_i) / RowWords)};
      word_en           = RowWords'(1) << host_word;
      wdata             = {RowWords{host_wdata_i}};
    end
  end

  for (genvar w = 0; w < RowWords; w++) begin : gen_mask
    assign wmask[w] = {WordWidth{word_en[w]}};
  end

  logic        unused_gnt, unused_rvalid, unused_collision, unused_pending;
  logic [1:0]  unused_rerror;
  logic [31:0] unused_raddr;

  // SEC_CM: MEM.SCRAMBLE
  prim_ram_1p_scr #(
    .Depth             (Rows),
    .Width             (RowWords * WordWidth),
    .DataBitsPerMask   (WordWidth),
    .EnableParity      (1'b0),
    .ReplicateKeyStream(1'b1)
  ) u_ram (
    .clk_i,
    .rst_ni,
    .key_valid_i    (1'b1),
    .key_i          (key_i.key),
    .nonce_i        (key_i.nonce),
    .req_i          (req),
    .gnt_o          (unused_gnt),
    .write_i        (write),
    .addr_i         (row),
    .wdata_i        (wdata),
    .wmask_i        (wmask),
    .intg_error_i   (1'b0),
    .rdata_o        (rdata),
    .rvalid_o       (unused_rvalid),
    .rerror_o       (unused_rerror),
    .raddr_o        (unused_raddr),
    .cfg_i,
    .wr_collision_o (unused_collision),
    .write_pending_o(unused_pending),
    .alert_o        (fault_o)
  );

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      host_reads_q <= 1'b0;
      host_word_q  <= '0;
    end else begin
      host_reads_q <= host_owns_i && host_req_i && !host_write_i;
      if (host_req_i) host_word_q <= host_word;
    end
  end

  assign core_rdata_o = core_owns_i ? rdata : '0;
  assign host_rdata_o = host_reads_q ? rdata[host_word_q] : '0;

  `ASSERT(OneOwner_A, !(core_owns_i && host_owns_i))
  `ASSERT(CoreIsServed_A, core_req_i |-> core_owns_i && key_valid_i)

endmodule
