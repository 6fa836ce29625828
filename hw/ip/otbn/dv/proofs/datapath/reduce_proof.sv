// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// otbn_pqc_reduce gives the quotient and the remainder of every product: all 2^46 of ML-DSA, and
// all 2^24 in either lane of ML-KEM whatever the other holds.
//
// Let e be the reducer's estimate and excess = product - e * q. The proof has two parts, because a
// solver finds them far easier than their conjunction.
module reduce_proof #(
  parameter bit Kem   = 1'b0,
  parameter int Lane  = 0,
  // Set: 0 <= excess < 2q. Clear: if that holds, the outputs are right.
  parameter bit Bound = 1'b0
) (
  input  logic [47:0] product_i,
  output logic        bad_o
);

  localparam int Q = Kem ? 3329 : 8380417;
  // Enough for 2q, so that a bounded excess is the same in these bits as in 48.
  localparam int ExcessBits = Bound ? 48 : Kem ? 13 : 24;

  logic [23:0] remainder, estimate;
  logic [1:0]  is_short;

  otbn_pqc_reduce u_reduce (
    .product_i  (Kem ? product_i : 48'(product_i[45:0])),
    .kem_i      (Kem),
    .remainder_o(remainder),
    .estimate_o (estimate),
    .short_o    (is_short)
  );

  logic [47:0]           product, e;
  logic [23:0]           lane_remainder;
  logic [ExcessBits-1:0] excess;

  if (Kem) begin : gen_kem
    // The estimate of a product below q can be -1.
    assign e = u_reduce.kem_estimate[Lane] == '1 ? '1 : 48'(u_reduce.kem_estimate[Lane]);
    assign product = 48'(product_i[24*Lane+:24]);
    assign lane_remainder = 24'(remainder[12*Lane+:12]);
    assign excess = ExcessBits'(product - e * Q);
  end else begin : gen_dsa
    assign e = 48'(u_reduce.dsa_estimate);
    assign product = 48'(product_i[45:0]);
    assign lane_remainder = remainder;
    // q = 2^23 - 2^13 + 1
    assign excess = ExcessBits'(product - (e << 23) + (e << 13) - e);
  end

  logic bounded, right;
  assign bounded = excess < 2 * Q;
  assign right = estimate[12*Lane+:12] == e[11:0] && is_short[Lane] == (excess >= Q) &&
                 lane_remainder == (excess >= Q ? excess - Q : excess);

  assign bad_o = Bound ? !bounded : bounded && !right;

endmodule
