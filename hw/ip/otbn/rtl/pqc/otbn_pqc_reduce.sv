// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// Divides the products of one word by q: Barrett's method, in shifts and adds.
//
// Each ring estimates the quotient from the product's top bits, with two bits of fraction. The
// estimate e is exact or one short, so product - (e + 1) * q lies in [-q, q) and only its low bits
// need computing. The rings share that subtraction and the correction after it.
module otbn_pqc_reduce
  import otbn_pqc_lanes_pkg::*;
(
  // One product below 2^46, or two of 24 bits.
  input  logic [47:0] product_i,
  input  logic        kem_i,
  output word_t       remainder_o,
  // The quotient is estimate + short, modulo 2^12. That of ML-DSA is in the lower half.
  output word_t       estimate_o,
  output halves_t     short_o
);

  // Below, each multiple is -(e + 1) * q, which is ~e * q.

  // 2^12 / q is a little under (1 + 2^-2) * (1 - 2^-6). The 3 keeps the estimate from being high.
  logic [1:0][12:0] kem_estimate, kem_multiple;
  for (genvar i = 0; i < 2; i++) begin : gen_kem
    logic [14:0] top, raised, quarters;
    logic [12:0] negated;
    assign top = 15'(product_i[24*i+10+:14]);
    assign raised = top + (top >> 2);
    assign quarters = raised - (raised >> 6) - 15'd3;
    assign kem_estimate[i] = 13'(quarters >> 2);
    assign negated = ~kem_estimate[i];
    assign kem_multiple[i] = {negated[12:8] + negated[4:0] * 5'(KemQ >> 8), negated[7:0]};
  end

  // 2^23 / q is a little over 1 + 2^-10 + 7/8 * 2^-20.
  logic [25:0] dsa_top, dsa_quarters;
  logic [4:0]  dsa_third_term;
  word_t       dsa_estimate, dsa_negated, dsa_multiple;
  assign dsa_top = 26'(product_i[45:21]);
  assign dsa_third_term = 5'((8'(product_i[45:41]) * 8'd7) >> 3);
  assign dsa_quarters = dsa_top + (dsa_top >> 10) + 26'(dsa_third_term);
  assign dsa_estimate = 24'(dsa_quarters >> 2);
  assign dsa_negated = ~dsa_estimate;
  assign dsa_multiple = {
    (dsa_negated[23:13] - dsa_negated[10:0]) ^ {dsa_negated[0], 10'b0}, dsa_negated[12:0]
  };

  word_sum_t excess;
  assign excess = add_lanes(
      {kem_i ? product_i[35:24] : product_i[23:12], product_i[11:0]},
      kem_i ? {kem_multiple[1][11:0], kem_multiple[0][11:0]} : dsa_multiple, 1'b0, kem_i
  );

  // ML-KEM's sign is a thirteenth bit of that sum.
  halves_t negative;
  for (genvar i = 0; i < 2; i++) begin : gen_sign
    assign negative[i] = kem_i ? product_i[24*i+12] ^ kem_multiple[i][12] ^ excess.carry[i]
                               : excess.sum[23];
  end

  assign remainder_o = lift(excess.sum, negative, kem_i);
  assign estimate_o  = {kem_estimate[1][11:0], kem_i ? kem_estimate[0][11:0] : dsa_estimate[11:0]};
  assign short_o     = ~negative;

endmodule
