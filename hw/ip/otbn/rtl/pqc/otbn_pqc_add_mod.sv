// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// addq on the lanes of one word: x + y, less q if that is not negative.
module otbn_pqc_add_mod
  import otbn_pqc_lanes_pkg::*;
(
  input  word_t   x_i,
  input  word_t   y_i,
  input  logic    kem_i,
  // When low, the result is the plain sum.
  input  logic    reduce_i,
  output word_t   sum_o,
  // The lanes from which q was taken.
  output halves_t wrapped_o
);

  word_sum_t sum, less_q;
  assign sum    = add_lanes(x_i, y_i, 1'b0, kem_i);
  assign less_q = add_lanes(sum.sum, ~modulus(kem_i), 1'b1, kem_i);

  assign wrapped_o = (sum.carry | less_q.carry) & {2{reduce_i}};
  assign sum_o = (sum.sum & ~half_mask(wrapped_o)) |
                 (less_q.sum & half_mask(wrapped_o) & {kem_i, {23{1'b1}}});

endmodule
