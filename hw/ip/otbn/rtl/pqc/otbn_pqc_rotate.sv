// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// Rotates a row: byte i of the result is byte (i + amount) mod 32.

`include "otbn_assert.svh"

module otbn_pqc_rotate
  import otbn_pqc_bytes_pkg::*;
(
  input  bytes_t     bytes_i,
  input  logic [4:0] amount_i,
  output bytes_t     bytes_o
);

  // The long steps come first, so that a user of only the low bytes needs fewer multiplexers.
  always_comb begin
    bytes_o = bytes_i;
    for (int k = 4; k >= 0; k--) begin
      if (amount_i[k]) bytes_o = (bytes_o >> (8 << k)) | (bytes_o << (256 - (8 << k)));
    end
  end

  for (genvar i = 0; i < 32; i++) begin : gen_checks
    `OTBN_ASSERT_SETTLED(Rotated_A, bytes_o[i] == bytes_i[5'(i)+amount_i])
  end

endmodule
