// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// SB, the stream buffer: the part of a row that a packed load has not used yet, or that packed
// stores have not finished yet.
//
// A store acts in its first stage. A load acts in its second, when its row arrives.
module otbn_pqc_stream
  import otbn_pqc_bytes_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_ni,

  input  logic         commit_i,
  input  logic         wipe_i,
  // Where in the row the instruction starts, and how many bytes it moves.
  input  logic [4:0]   offset_i,
  input  logic [5:0]   count_i,

  input  logic         store_i,
  // The packed bytes, rotated to start at `offset_i`.
  input  bytes_t       rotated_i,
  output logic         row_full_o,
  output bytes_t       row_o,

  // The previous instruction was a packed load.
  input  logic         load_i,
  input  bytes_t       dmem_row_i,
  output logic [191:0] loaded_o,

  output logic         intg_err_o,
  output logic         err_o
);

  span_t moved;
  assign moved = span(offset_i, 6'(offset_i) + count_i);

  bytes_t buffer_q, buffer, replaced;
  assign buffer = load_i ? dmem_row_i : buffer_q;

  assign row_full_o = store_i && moved.this_row[31];
  assign row_o = (rotated_i & byte_mask(moved.this_row & {32{row_full_o}})) |
                 (buffer & byte_mask(~moved.this_row & {32{row_full_o}}));

  // SEC_CM: PQC.DATA_REG.SEC_WIPE
  assign replaced = byte_mask(
      ((moved.this_row | moved.next_row) & {32{store_i && commit_i}}) | {32{wipe_i}}
  );

  otbn_parity_flop #(
    .Width($bits(bytes_t)),
    .Bits (8)
  ) u_buffer (
    .clk_i,
    .en_i (1'b1),
    .d_i  ((rotated_i & replaced) | (buffer & ~replaced)),
    .q_o  (buffer_q),
    .err_o(intg_err_o)
  );

  logic [4:0] offset_q;
  logic       straddles_q;

  // SEC_CM: PQC.CTRL.REDUN
  otbn_dup_flop #(
    .Width(6)
  ) u_load_position (
    .clk_i,
    .rst_ni,
    .d_i({moved.next_row[0], offset_i}),
    .q_o({straddles_q, offset_q}),
    .err_o
  );

  // SEC_CM: PQC.DATA_REG.SCA
  logic [31:0] from_buffer;
  bytes_t      source, aligned;
  assign from_buffer = {32{straddles_q}} << offset_q;
  assign source = (buffer_q & byte_mask(from_buffer & {32{load_i}})) |
                  (dmem_row_i & byte_mask(~from_buffer & {32{load_i}}));

  otbn_pqc_rotate u_rotate (
    .bytes_i (source),
    .amount_i(offset_q),
    .bytes_o (aligned)
  );

  logic unused_aligned;
  assign unused_aligned = ^aligned[31:24];
  assign loaded_o = aligned[23:0];

endmodule
