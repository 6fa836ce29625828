// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// The two rings, and the format in which the extension's datapath holds their coefficients.
//
// A 32-bit word of a register shrinks to 24 bits: one ML-DSA coefficient or, when `kem` is set, two
// ML-KEM ones. One set of adders, multiplexers and registers then serves both rings.
package otbn_pqc_lanes_pkg;

  localparam int KemQ = 13 * 2 ** 8 + 1;
  localparam int DsaQ = 2 ** 23 - 2 ** 13 + 1;

  typedef logic [23:0] word_t;
  typedef word_t [7:0] vector_t;
  typedef logic [47:0] product_t;  // of two words: one product, or two side by side

  // One bit for each half of a word. An ML-DSA coefficient has the same value in both.
  typedef logic [1:0] halves_t;

  typedef struct packed {
    halves_t carry;
    word_t   sum;
  } word_sum_t;

  // `value` in each lane of a word.
  function automatic word_t each_lane(logic [22:0] value, logic kem);
    return kem ? {2{value[11:0]}} : {1'b0, value};
  endfunction

  function automatic word_t modulus(logic kem);
    return each_lane(kem ? 23'(KemQ) : 23'(DsaQ), kem);
  endfunction

  function automatic word_t half_mask(halves_t halves);
    return {{12{halves[1]}}, {12{halves[0]}}};
  endfunction

  function automatic logic [31:0] widen(word_t word, logic kem);
    return kem ? {4'b0, word[23:12], 4'b0, word[11:0]} : {8'b0, word};
  endfunction

  // x + y + carry_in in each lane. An extra bit between the halves passes the carry on, or catches
  // it and starts the upper half afresh.
  function automatic word_sum_t add_lanes(word_t x, word_t y, logic carry_in, logic kem);
    logic [25:0] sum;
    sum = 26'({x[23:12], !kem || carry_in, x[11:0]}) +
          26'({y[23:12], kem && carry_in, y[11:0]}) + 26'(carry_in);
    return '{carry: {sum[25], kem ? sum[12] : sum[25]}, sum: {sum[24:13], sum[11:0]}};
  endfunction

  // Adds q to the lanes that are `negative`, modulo 2^12 or 2^23.
  function automatic word_t lift(word_t x, halves_t negative, logic kem);
    return word_t'(add_lanes(x, modulus(kem) & half_mask(negative), 1'b0, kem)) & {kem, {23{1'b1}}};
  endfunction

endpackage
