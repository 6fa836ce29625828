// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// Finishes Compress, Decompress, HighBits and UseHint on one word. Zero for RoundNone.
//
// Compress(x) is x * 2^n / q, and HighBits(r) is r * m / q, each rounded to the nearest integer:
// the reducer's quotient, plus one if its remainder is above q / 2. That remainder, centred, is
// m * LowBits(r) - HighBits(r), so it is positive just when LowBits(r) is, which decides UseHint.
// Decompress(y) is y * 2^(11 - n) * q / 2^11, rounded.
module otbn_pqc_round
  import otbn_pqc_lanes_pkg::*;
  import otbn_pqc_ctrl_pkg::*;
(
  input  round_e           round_i,
  input  logic [3:0]       compress_bits_i,
  // Bits 22:10 of each ML-KEM product.
  input  logic [1:0][12:0] halves_i,
  input  word_t            estimate_i,
  input  halves_t          short_i,
  input  halves_t          above_half_i,
  input  logic             exact_i,
  input  logic             hint_i,
  output word_t            rounded_o
);

  logic divide, decompress;
  assign decompress = round_i == RoundDecompress;
  assign divide     = round_i != RoundNone && !decompress;

  // A hint moves a value that was rounded down up by one, and one that was rounded up down by one.
  halves_t up;
  assign up = above_half_i ^ {1'b0, hint_i};

  logic [1:0][11:0] nearest;
  for (genvar i = 0; i < 2; i++) begin : gen_halves
    logic [11:0] whole;
    logic [1:0]  step;
    assign whole = ({1'b0, estimate_i[12*i+:11]} & {12{divide}}) |
                   (halves_i[i][12:1] & {12{decompress}});
    assign step = 2'(short_i[i] && divide) +
                  2'((up[i] && divide) || (halves_i[i][0] && decompress));
    assign nearest[i] = whole + 12'(step);
  end

  logic unused_estimate;
  assign unused_estimate = estimate_i[23] ^ estimate_i[11];

  // Only r = 0 divides exactly. Its LowBits are not positive, so a hint moves it down, to m - 1.
  logic below_zero;
  assign below_zero = hint_i && exact_i;

  always_comb begin
    rounded_o = nearest;
    unique case (round_i)
      RoundCompress:   rounded_o &= {2{~(12'hfff << compress_bits_i)}};
      RoundHighBits16: rounded_o = below_zero ? 24'd15 : 24'(nearest[0][3:0]);
      // The quotient is at most 45.
      RoundHighBits44: begin
        rounded_o = 24'(nearest[0][5:0]);
        if (nearest[0][5:0] >= 6'd44) rounded_o = 24'(nearest[0][0]);
        if (below_zero) rounded_o = 24'd43;
      end
      default: ;
    endcase
  end

endmodule
