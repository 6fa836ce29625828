// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// LOAD_CHECKSUM: zlib's CRC-32 of a six-byte record for each word that the host writes to a memory.
//
// prim_crc32 computes the same from tables, which synthesis leaves several times as large as the
// XOR gates of this bit-serial form.

module otbn_load_checksum (
  input  logic clk_i,
  input  logic rst_ni,

  input  logic        set_i,
  input  logic [31:0] value_i,
  input  logic        add_i,
  input  logic [47:0] record_i,
  output logic [31:0] checksum_o
);

  // The coefficient of x^0 is the top bit, as a record's lowest bit comes first.
  localparam logic [31:0] Polynomial = 32'hedb88320;

  function automatic logic [31:0] with_record(logic [31:0] checksum, logic [47:0] record);
    logic [31:0] remainder = ~checksum;
    for (int i = 0; i < $bits(record); i++) begin
      remainder = remainder >> 1 ^ (Polynomial & {32{remainder[0] ^ record[i]}});
    end
    return ~remainder;
  endfunction

  logic [31:0] checksum_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) checksum_q <= '0;
    else if (set_i) checksum_q <= value_i;
    else if (add_i) checksum_q <= with_record(checksum_q, record_i);
  end

  assign checksum_o = checksum_q;

endmodule
