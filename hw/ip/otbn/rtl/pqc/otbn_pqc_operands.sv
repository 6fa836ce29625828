// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// The first stage of the lattice lanes: chooses the two factors and the addends.
module otbn_pqc_operands
  import otbn_pqc_lanes_pkg::*;
  import otbn_pqc_bytes_pkg::*;
  import otbn_pqc_ctrl_pkg::*;
(
  input  operand_ctrl_t    ctrl_i,
  input  logic [7:0][31:0] wdr_a_i,
  input  logic [7:0][31:0] wdr_b_i,
  // Zero unless they are the right factor.
  input  vector_t          twiddles_i,
  output vector_t          left_o,
  output vector_t          right_o,
  output vector_t          addend_o,
  output vector_t          second_addend_o
);

  // The words of a, then those of b.
  word_t [15:0] words;
  for (genvar i = 0; i < 8; i++) begin : gen_narrow
    logic [27:0] b;
    always_comb begin
      b = wdr_b_i[i][27:0];
      if (ctrl_i.low_from_high) b[11:0] = wdr_b_i[i][27:16];
      if (ctrl_i.high_from_low) b[27:16] = wdr_b_i[i][11:0];
    end

    // SEC_CM: PQC.DATA_REG.SCA
    otbn_pqc_narrow u_a (
      .wide_i(wdr_a_i[i][27:0]), .kem_i(ctrl_i.kem), .dsa_i(ctrl_i.dsa), .word_o(words[i])
    );
    otbn_pqc_narrow u_b (.wide_i(b), .kem_i(ctrl_i.kem), .dsa_i(ctrl_i.dsa), .word_o(words[8+i]));

    logic unused_top_bits;
    assign unused_top_bits = ^{wdr_a_i[i][31:28], wdr_b_i[i][31:28]};
  end

  for (genvar i = 0; i < 8; i++) begin : gen_words
    word_t a, b;
    assign a = (words[i] & {24{ctrl_i.a_is_addend}}) | (words[2*i] & {24{ctrl_i.unzip}});
    assign b = (words[8+i] & {24{ctrl_i.b_is_left}}) | (words[2*i+1] & {24{ctrl_i.unzip}});

    assign addend_o[i]        = a;
    assign second_addend_o[i] = b & {24{ctrl_i.inverse}};

    // Subtracting zero leaves any value as it is, which saves a multiplexer round the subtracter.
    halves_t unused_borrow;
    otbn_pqc_sub_mod u_sub (
      .x_i         (b | ctrl_i.left_constant),
      .y_i         (a & {24{ctrl_i.inverse}}),
      .kem_i       (ctrl_i.kem),
      .difference_o(left_o[i]),
      .borrow_o    (unused_borrow)
    );

    word_t raised;
    always_comb begin
      raised = '0;
      for (int f = 0; f < $bits(decompress_t); f++) begin
        if (ctrl_i.decompress[f]) begin
          raised[10:0]  |= words[i][10:0] << (11 - FormatWidth[f]);
          raised[22:12] |= words[i][22:12] << (11 - FormatWidth[f]);
        end
      end
    end

    assign right_o[i] = twiddles_i[i] | (words[i] & {24{ctrl_i.a_is_right}}) | raised |
                        each_lane(23'(ctrl_i.right_is_one), ctrl_i.kem);
  end

endmodule
