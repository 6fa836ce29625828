// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The wide ALU: one shifter, two adders and one logic unit.
//
//   a, b --> shifter --+--> lane masks --> logic unit (with a) --------------.
//                      +--> unpack ------------------------------------------+--> result
//                      `--> main adder: a + shifted b, or first sum and MOD -+
//   a, b --> first adder (modular operations, bn.anyv) ^---------------------'
//
// Moves, selections, transposes and lane shifts are all an OR of a masked a and a masked, shifted
// b. The first adder has no shifter before it, so no path runs through all three.
// The extension's comparisons are subtractions of which only the lanes' borrows are kept.

`include "otbn_assert.svh"

module otbn_alu_bignum
  import otbn_pkg::*;
  import otbn_ctrl_pkg::*;
#(
  parameter bit PqcEn = 1'b1
) (
  input  alu_ctrl_t        ctrl_i,
  input  logic [9:0]       imm_i,
  input  logic [1:0][31:0] gpr_i,
  input  wide_t            a_i,
  input  wide_t            b_i,
  input  wide_t            mod_i,
  input  flags_t           flags_i,

  output wide_t result_o,  // zero when the ALU is not in use
  output logic  carry_o    // or whether any lane is in range
);

  localparam int PackedWidth = 24;
  localparam int Halves = WLEN / 16;

  logic select_a, select_b;
  assign select_a = ctrl_i.select && flags_i[ctrl_i.select_flag];
  assign select_b = ctrl_i.select && !flags_i[ctrl_i.select_flag];

  logic narrow, less, in_range, broadcast, uses_first;
  assign narrow     = PqcEn && ctrl_i.lanes == Lanes16;
  assign less       = PqcEn && ctrl_i.less;
  assign in_range   = PqcEn && ctrl_i.in_range;
  assign broadcast  = PqcEn && ctrl_i.broadcast;
  assign uses_first = ctrl_i.add_mod || in_range;

  // SEC_CM: DATA_REG_SW.SCA
  // Each part's operands are zero unless the instruction uses that part.
  wide_t high_a, high_b, low_b, pack_a, pack_b, first_a, first_b, main_a, main_b, main_mod;
  wide_t shifted, modulus;

  prim_blanker #(WLEN) u_high_a (.in_i(a_i), .en_i(ctrl_i.high_a), .out_o(high_a));
  prim_blanker #(WLEN) u_high_b (.in_i(b_i), .en_i(ctrl_i.high_b), .out_o(high_b));
  prim_blanker #(WLEN) u_low_b (.in_i(b_i), .en_i(ctrl_i.low_b || select_b), .out_o(low_b));
  prim_blanker #(WLEN) u_pack_a (.in_i(a_i), .en_i(ctrl_i.pack), .out_o(pack_a));
  prim_blanker #(WLEN) u_pack_b (.in_i(b_i), .en_i(ctrl_i.pack), .out_o(pack_b));
  prim_blanker #(WLEN) u_first_a (.in_i(a_i), .en_i(uses_first), .out_o(first_a));
  prim_blanker #(WLEN) u_first_b (.in_i(b_i), .en_i(ctrl_i.add_mod), .out_o(first_b));
  prim_blanker #(WLEN) u_main_a (.in_i(a_i), .en_i(ctrl_i.add), .out_o(main_a));
  prim_blanker #(WLEN) u_main_b (.in_i(shifted), .en_i(ctrl_i.add), .out_o(main_b));
  prim_blanker #(WLEN) u_main_mod (.in_i(modulus), .en_i(ctrl_i.add_mod), .out_o(main_mod));

  // Shifter.

  logic [BaseWordsPerWLEN-1:0][PackedWidth-1:0] packed_a, packed_b;
  wide_t unpacked;
  logic [2*WLEN-1:0] funnel;

  for (genvar i = 0; i < BaseWordsPerWLEN; i++) begin : gen_packing
    assign packed_a[i]        = pack_a[32*i+:PackedWidth];
    assign packed_b[i]        = pack_b[32*i+:PackedWidth];
    assign unpacked[32*i+:32] = 32'(shifted[PackedWidth*i+:PackedWidth]);
  end

  logic unused_pack;
  assign unused_pack = ^{pack_a, pack_b};

  // The longest step comes first, which leaves the fewest bits for the others to move.
  always_comb begin
    funnel = {high_a | high_b, low_b} | {64'b0, packed_a, packed_b, 64'b0};
    for (int step = 7; step >= 0; step--) begin
      if (ctrl_i.amount[step]) funnel >>= 2 ** step;
    end
  end

  assign shifted = funnel[WLEN-1:0];

  // Adders.

  wide_t first_sum, main_sum, sum;
  logic [BaseWordsPerWLEN-1:0] first_carry, first_low_carry, main_carry, main_low_carry, corrects;
  logic main_subtracts;

  // What each word takes from the GPRs: a range's bounds, or the value to broadcast.
  logic [1:0][31:0] bounds;
  logic [31:0] first_word, main_word;
  assign bounds     = narrow ? {{2{gpr_i[1][15:0]}}, {2{gpr_i[0][15:0]}}} : gpr_i;
  assign first_word = in_range ? bounds[0] : '0;
  assign main_word  = (in_range ? bounds[1] : '0) | (broadcast ? gpr_i[0] : '0);

  otbn_lane_adder #(
    .Has16BitLanes(PqcEn)
  ) u_first_adder (
    .a_i        (first_a),
    .b_i        (first_b | {BaseWordsPerWLEN{first_word}}),
    .invert_b_i (uses_first && ctrl_i.subtract),
    .carry_i    (uses_first && ctrl_i.subtract),
    .lanes_i    (ctrl_i.lanes),
    .sum_o      (first_sum),
    .carry_o    (first_carry),
    .low_carry_o(first_low_carry)
  );

  assign modulus        = ctrl_i.lanes == LanesNone ? mod_i : {BaseWordsPerWLEN{mod_i[31:0]}};
  assign main_subtracts = ctrl_i.subtract ^ ctrl_i.add_mod;

  otbn_lane_adder #(
    .Has16BitLanes(PqcEn)
  ) u_main_adder (
    .a_i        (main_a | (in_range ? '0 : first_sum)),
    .b_i        (main_b | main_mod | {BaseWordsPerWLEN{main_word}} |
                 (ctrl_i.add_imm ? WLEN'(imm_i) : '0)),
    .invert_b_i (main_subtracts),
    .carry_i    (main_subtracts ^ (ctrl_i.use_carry && flags_i.c)),
    .lanes_i    (ctrl_i.lanes),
    .sum_o      (main_sum),
    .carry_o    (main_carry),
    .low_carry_o(main_low_carry)
  );

  // A difference is corrected if it is negative, and a sum if it is at least the modulus.
  assign corrects = ctrl_i.subtract ? ~first_carry : first_carry | main_carry;

  // For each half of a word, whether its lane borrowed in the main adder, and not in the first.
  logic [Halves-1:0] below, reached;

  for (genvar i = 0; i < BaseWordsPerWLEN; i++) begin : gen_sum
    logic keep_first;
    assign keep_first =
        ctrl_i.add_mod && !(ctrl_i.lanes == LanesNone ? corrects[BaseWordsPerWLEN-1] : corrects[i]);
    assign sum[32*i+:32] = (keep_first ? first_sum[32*i+:32] : '0) |
                           (keep_first || less || in_range ? '0 : main_sum[32*i+:32]);
    assign below[2*i+:2]   = ~{main_carry[i], main_low_carry[i]};
    assign reached[2*i+:2] = {first_carry[i], first_low_carry[i]};
  end

  assign carry_o = in_range ? |(below & reached) : main_carry[BaseWordsPerWLEN-1] ^ ctrl_i.subtract;

  // Logic unit.

  // The bits of a word that a lane shift keeps. A shift left by n is one right by 256 - n.
  logic [31:0] kept;
  logic [4:0] left_amount;
  assign left_amount = -ctrl_i.amount[4:0];

  always_comb begin
    kept = ctrl_i.high_b ? '1 << left_amount : '1 >> ctrl_i.amount[4:0];
    if (narrow) kept = {2{ctrl_i.high_b ? kept[15:0] : kept[31:16]}};
    if (!ctrl_i.shift_lanes) kept = {32{ctrl_i.logic_b}};
  end

  wide_t logic_a, logic_b;

  for (genvar i = 0; i < Halves; i++) begin : gen_logic_operands
    logic odd_lane, from_a, from_b, sign;
    logic [15:0] mask, a;
    assign mask = kept[16*(i%2)+:16];
    // A transpose takes from b the lanes that it shifts b towards.
    assign odd_lane = |(ctrl_i.transpose & 4'(i));
    assign from_b   = ctrl_i.transpose == '0 || odd_lane == ctrl_i.high_b;
    assign from_a   = ctrl_i.logic_a || select_a || !from_b;
    assign sign     = PqcEn && ctrl_i.arithmetic && (narrow ? b_i[16*i+15] : b_i[32*(i/2)+31]);

    prim_blanker #(16) u_a (.in_i(a_i[16*i+:16]), .en_i(from_a), .out_o(a));
    prim_and2 #(16) u_b (
      .in0_i(shifted[16*i+:16]), .in1_i(mask & {16{from_b}}), .out_o(logic_b[16*i+:16])
    );
    assign logic_a[16*i+:16] = a | ({16{sign}} & ~mask) | {16{ctrl_i.invert || (less && below[i])}};
  end

  wide_t results[3], chosen;
  assign results = '{logic_a ^ logic_b, logic_a & logic_b, unpacked};

  otbn_wide_mux #(
    .Inputs(3)
  ) u_result_mux (
    .in_i (results),
    .sel_i({ctrl_i.unpack, ctrl_i.logic_and, ctrl_i.logic_xor}),
    .out_o(chosen)
  );

  assign result_o = sum | chosen;

`ifdef INC_ASSERT
  function automatic wide_t modular(wide_t a, wide_t b, wide_t m, logic subtract);
    if (subtract) return a < b ? a - b + m : a - b;
    return 257'(a) + 257'(b) >= 257'(m) ? a + b - m : a + b;
  endfunction

  `OTBN_ASSERT_SETTLED(ModularSum_A, !(ctrl_i.add_mod && ctrl_i.lanes == LanesNone) ||
      result_o == modular(a_i, b_i, mod_i, ctrl_i.subtract))

  for (genvar i = 0; i < BaseWordsPerWLEN; i++) begin : gen_word_checks
    logic [31:0] a, b, result;
    logic signed [32:0] extended;
    assign {a, b, result} = {a_i[32*i+:32], b_i[32*i+:32], result_o[32*i+:32]};
    assign extended = {ctrl_i.arithmetic && b[31], b};

    `OTBN_ASSERT_SETTLED(ModularLaneSum_A, !(ctrl_i.add_mod && ctrl_i.lanes == Lanes32) ||
        result == 32'(modular(WLEN'(a), WLEN'(b), WLEN'(mod_i[31:0]), ctrl_i.subtract)))
    `OTBN_ASSERT_SETTLED(LaneShift_A, !(ctrl_i.shift_lanes && ctrl_i.lanes == Lanes32) ||
        result == (ctrl_i.high_b ? b << left_amount : 32'({extended >>> ctrl_i.amount})))
  end
`endif

endmodule
