// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// The second stage: the registers between the stages, eight words of arithmetic, and the way of
// their results to the two banks of the register file.
module otbn_pqc_late
  import otbn_pqc_pkg::*;
  import otbn_pqc_lanes_pkg::*;
  import otbn_pqc_ctrl_pkg::*;
(
  input  logic              clk_i,

  // From the first stage.
  input  pqc_mul_rsp_t      product_i,
  input  vector_t           addend_i,
  input  vector_t           second_addend_i,
  input  logic [7:0]        hints_i,

  // In the second stage.
  input  result_t [1:0]     result_i,
  input  logic              kem_i,
  input  logic              inverse_i,
  input  logic              unreduced_i,
  input  round_e            round_i,
  input  logic [3:0]        compress_bits_i,
  input  vector_t           fields_i,
  input  logic [255:0]      bytes_i,
  output logic [1:0][255:0] wdata_o
);

  // Written in every cycle, so they keep nothing for a wipe to remove.
  pqc_mul_rsp_t product_q;
  vector_t      addend_q, second_addend_q;
  logic [7:0]   hints_q;

  always_ff @(posedge clk_i) begin
    product_q       <= product_i;
    addend_q        <= addend_i;
    second_addend_q <= second_addend_i;
    hints_q         <= hints_i;
  end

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

  logic [$bits(vector_t)-1:0] results[4];
  assign results = '{zipped[15:8], zipped[7:0], difference, sum};

  for (genvar bank = 0; bank < 2; bank++) begin : gen_banks
    result_t      take;
    vector_t      chosen;
    logic [255:0] bytes;
    assign take = result_i[bank];

    otbn_wide_mux #(
      .Width ($bits(vector_t)),
      .Inputs(4)
    ) u_mux (
      .in_i (results),
      .sel_i({take.sum, take.difference, take.zipped_low, take.zipped_high}),
      .out_o(chosen)
    );
    prim_blanker #(256) u_bytes (.in_i(bytes_i), .en_i(take.bytes), .out_o(bytes));

    always_comb begin
      wdata_o[bank] = bytes;
      for (int i = 0; i < 8; i++) wdata_o[bank][32*i+:32] |= widen(chosen[i], kem_i);
    end
  end

endmodule
