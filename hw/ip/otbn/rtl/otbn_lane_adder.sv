// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// A wide adder and subtracter that can be cut into lanes of 32 or 16 bits.
//
// One extra bit sits between each two 16-bit segments. Inside a lane it passes the carry on;
// between lanes it catches the lower lane's carry and gives the upper lane its own.

`include "otbn_assert.svh"

module otbn_lane_adder
  import otbn_pkg::*;
  import otbn_ctrl_pkg::*;
#(
  parameter bit Has16BitLanes = 1'b1
) (
  input  wide_t  a_i,
  input  wide_t  b_i,
  input  logic   invert_b_i,
  input  logic   carry_i,  // into every lane
  input  lanes_e lanes_i,

  output wide_t                       sum_o,
  output logic [BaseWordsPerWLEN-1:0] carry_o,     // out of each word that ends a lane
  output logic [BaseWordsPerWLEN-1:0] low_carry_o  // out of the lane of each word's lower half
);

  localparam int SegmentWidth = Has16BitLanes ? 16 : 32;
  localparam int Segments = WLEN / SegmentWidth;
  localparam int SegmentsPerWord = 32 / SegmentWidth;

  typedef struct packed {
    logic                    link;
    logic [SegmentWidth-1:0] bits;
  } segment_t;

  segment_t [Segments-1:0] a, b, sum;

  for (genvar i = 0; i < Segments; i++) begin : gen_segments
    logic ends_lane;
    assign ends_lane = i == Segments - 1 ||
        ((i + 1) % SegmentsPerWord == 0 ? lanes_i != LanesNone : lanes_i == Lanes16);

    assign a[i].bits = a_i[SegmentWidth*i+:SegmentWidth];
    assign b[i].bits = b_i[SegmentWidth*i+:SegmentWidth] ^ {SegmentWidth{invert_b_i}};
    assign a[i].link = !ends_lane || carry_i;
    assign b[i].link = ends_lane && carry_i;

    assign sum_o[SegmentWidth*i+:SegmentWidth] = sum[i].bits;
  end

  assign sum = a + b + $bits(sum)'(carry_i);

  for (genvar i = 0; i < BaseWordsPerWLEN; i++) begin : gen_carries
    assign carry_o[i]     = sum[SegmentsPerWord*(i+1)-1].link;
    assign low_carry_o[i] = lanes_i == Lanes16 ? sum[SegmentsPerWord*i].link : carry_o[i];
  end

`ifdef INC_ASSERT
  wide_t addend;
  assign addend = invert_b_i ? ~b_i : b_i;

  `OTBN_ASSERT_SETTLED(WholeSum_A, lanes_i != LanesNone ||
      {carry_o[BaseWordsPerWLEN-1], sum_o} == 257'(a_i) + 257'(addend) + 257'(carry_i))

  for (genvar i = 0; i < BaseWordsPerWLEN; i++) begin : gen_word_checks
    `OTBN_ASSERT_SETTLED(WordSum_A, lanes_i != Lanes32 ||
        {carry_o[i], sum_o[32*i+:32]} == 33'(a_i[32*i+:32]) + 33'(addend[32*i+:32]) + 33'(carry_i))
  end

  for (genvar i = 0; i < WLEN / 16; i++) begin : gen_half_checks
    `OTBN_ASSERT_SETTLED(HalfSum_A, lanes_i != Lanes16 || !Has16BitLanes ||
        sum_o[16*i+:16] == a_i[16*i+:16] + addend[16*i+:16] + 16'(carry_i))
  end
`endif

endmodule
