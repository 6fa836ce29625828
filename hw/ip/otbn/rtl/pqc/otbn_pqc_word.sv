// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// The second stage's arithmetic on one word:
//
//     product -> reduce -> value -+-> addend + value -> sum (or the rounded quotient)
//     fields ---------------^     +-> addend - value -> difference
//
// Sources that are not in use are zero, so they meet in OR gates.
module otbn_pqc_word
  import otbn_pqc_lanes_pkg::*;
  import otbn_pqc_ctrl_pkg::*;
(
  input  logic        kem_i,
  // sum = addend + second addend, and difference = 0 - value.
  input  logic        inverse_i,
  input  logic        reduce_sum_i,
  // To round, the addend must be (q - 1) / 2.
  input  round_e      round_i,
  input  logic [3:0]  compress_bits_i,

  input  logic [47:0] product_i,
  input  word_t       fields_i,
  input  word_t       addend_i,
  input  word_t       second_addend_i,
  input  logic        hint_i,
  output word_t       sum_o,
  output word_t       difference_o
);

  word_t   remainder, estimate, value, sum, rounded;
  halves_t is_short, wrapped, borrow;
  logic    rounding;

  otbn_pqc_reduce u_reduce (
    .product_i,
    .kem_i,
    .remainder_o(remainder),
    .estimate_o (estimate),
    .short_o    (is_short)
  );

  assign value    = remainder | fields_i;
  assign rounding = round_i != RoundNone;

  otbn_pqc_add_mod u_add (
    .x_i      (addend_i),
    .y_i      ((value & {24{!inverse_i}}) | second_addend_i),
    .kem_i,
    .reduce_i (reduce_sum_i),
    .sum_o    (sum),
    .wrapped_o(wrapped)
  );

  otbn_pqc_sub_mod u_sub (
    .x_i     (addend_i & {24{!inverse_i && !rounding}}),
    .y_i     (value),
    .kem_i,
    .difference_o,
    .borrow_o(borrow)
  );

  otbn_pqc_round u_round (
    .round_i,
    .compress_bits_i,
    .halves_i    ({product_i[46:34], product_i[22:10]}),
    .estimate_i  (estimate),
    .short_i     (is_short),
    .above_half_i(wrapped),
    .exact_i     (borrow == '0),
    .hint_i,
    .rounded_o   (rounded)
  );

  assign sum_o = (sum & {24{!rounding}}) | rounded;

endmodule
