// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// The second stage: the registers between the stages, eight words of arithmetic, and the way of
// their results to the register file.
module otbn_pqc_late
  import otbn_pqc_lanes_pkg::*;
  import otbn_pqc_ctrl_pkg::*;
(
  input  logic              clk_i,

  // From the first stage.
  input  product_t [7:0]    product_i,
  input  vector_t           addend_i,
  input  vector_t           second_addend_i,
  input  logic [7:0]        hints_i,

  // In the second stage.
  input  result_t           result_i,
  input  logic              kem_i,
  input  logic              inverse_i,
  input  logic              unreduced_i,
  input  round_e            round_i,
  input  logic [3:0]        compress_bits_i,
  input  vector_t           fields_i,
  input  logic [255:0]      bytes_i,
  output logic [1:0][255:0] wdata_o,
  output logic              intg_err_o
);

  // Written in every cycle, so they keep nothing for a wipe to remove.
  product_t [7:0] product_q;
  vector_t        addend_q, second_addend_q;
  logic [7:0]     hints_q;

  otbn_parity_flop #(
    .Width($bits({hints_q, second_addend_q, addend_q, product_q})),
    .Bits (8)
  ) u_stage (
    .clk_i,
    .en_i (1'b1),
    .d_i  ({hints_i, second_addend_i, addend_i, product_i}),
    .q_o  ({hints_q, second_addend_q, addend_q, product_q}),
    .err_o(intg_err_o)
  );

  vector_t      sum, difference;
  word_t [15:0] zipped;

  for (genvar i = 0; i < 8; i++) begin : gen_words
    otbn_pqc_word u_word (
      .kem_i,
      .inverse_i,
      .reduce_sum_i   (!unreduced_i),
      .round_i,
      .compress_bits_i,
      .product_i      (product_q[i]),
      .fields_i       (fields_i[i]),
      .addend_i       (addend_q[i]),
      .second_addend_i(second_addend_q[i]),
      .hint_i         (hints_q[i]),
      .sum_o          (sum[i]),
      .difference_o   (difference[i])
    );
    assign zipped[2*i+:2] = {difference[i], sum[i]};
  end

  logic [$bits(vector_t)-1:0] for_d[3], for_other[2];
  vector_t      chosen[2];
  logic [255:0] bytes;
  assign for_d     = '{sum, difference, zipped[7:0]};
  assign for_other = '{difference, zipped[15:8]};

  otbn_wide_mux #(
    .Width ($bits(vector_t)),
    .Inputs(3)
  ) u_d_mux (
    .in_i (for_d),
    .sel_i({result_i.zipped, result_i.difference, result_i.sum}),
    .out_o(chosen[0])
  );

  otbn_wide_mux #(
    .Width ($bits(vector_t)),
    .Inputs(2)
  ) u_other_mux (
    .in_i (for_other),
    .sel_i({result_i.zipped, result_i.butterfly}),
    .out_o(chosen[1])
  );

  prim_blanker #(256) u_bytes (.in_i(bytes_i), .en_i(result_i.bytes), .out_o(bytes));

  for (genvar i = 0; i < 8; i++) begin : gen_results
    assign wdata_o[0][32*i+:32] = widen(chosen[0][i], kem_i) | bytes[32*i+:32];
    assign wdata_o[1][32*i+:32] = widen(chosen[1][i], kem_i);
  end

endmodule
