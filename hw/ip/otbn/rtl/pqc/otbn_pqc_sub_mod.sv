// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// subq on the lanes of one word: x - y, plus q if that is negative.
module otbn_pqc_sub_mod
  import otbn_pqc_lanes_pkg::*;
(
  input  word_t   x_i,
  input  word_t   y_i,
  input  logic    kem_i,
  output word_t   difference_o,
  // The lanes in which x < y.
  output halves_t borrow_o
);

  word_sum_t difference;
  assign difference   = add_lanes(x_i, ~y_i, 1'b1, kem_i);
  assign borrow_o     = ~difference.carry;
  assign difference_o = lift(difference.sum, borrow_o, kem_i);

endmodule
