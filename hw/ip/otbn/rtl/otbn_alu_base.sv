// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The 32-bit ALU, and the choice of what is written to a general-purpose register. Its adder also
// makes addresses and compares for branches.

`include "otbn_assert.svh"

module otbn_alu_base
  import otbn_pkg::*;
  import otbn_ctrl_pkg::*;
#(
  parameter bit PqcEn = 1'b1
) (
  input  base_ctrl_t  ctrl_i,
  input  logic [31:0] a_i,
  input  logic [31:0] b_i,

  // Results that are made elsewhere.
  input  logic [31:0] link_i,
  input  word_intg_t  load_i,
  input  logic [31:0] csr_i,
  input  logic [31:0] unit_i,
  input  logic        wipe_i,  // take csr_i, which is URND

  output logic [31:0] sum_o,
  output logic        equal_o,
  output logic        less_o,  // unsigned; needs ctrl_i.subtract
  output word_intg_t  result_o
);

  logic unused_ctrl;
  assign unused_ctrl = ^{ctrl_i.a, ctrl_i.b, ctrl_i.d};

  logic [31:0] operand;
  logic carry;
  assign operand = ctrl_i.use_imm ? ctrl_i.imm : b_i;
  assign {carry, sum_o} =
      {1'b0, a_i} + {1'b0, operand ^ {32{ctrl_i.subtract}}} + 33'(ctrl_i.subtract);
  assign equal_o = a_i == b_i;
  assign less_o  = !carry;

  // A left shift is a right shift of the reversed word.
  logic [31:0] reversed, shift_in, shifted, shifted_reversed;
  logic fill;
  assign reversed         = {<<{a_i}};
  assign shift_in         = ctrl_i.result == BaseSll ? reversed : a_i;
  assign fill             = ctrl_i.result == BaseSra && a_i[31];
  assign shifted          = 32'({{31{fill}}, shift_in} >> operand[4:0]);
  assign shifted_reversed = {<<{shifted}};

  logic [31:0] stepped;
  assign stepped = (ctrl_i.result == BaseStepB ? b_i : a_i) + 32'(ctrl_i.step);

  logic [5:0] trailing_zeros;
  always_comb begin
    trailing_zeros = 6'd32;
    for (int i = 31; i >= 0; i--) begin
      if (a_i[i]) trailing_zeros = 6'(i);
    end
  end

  logic [31:0] result;
  always_comb begin
    unique case (wipe_i ? BaseCsr : ctrl_i.result)
      BaseSum:              result = sum_o;
      BaseAnd:              result = a_i & operand;
      BaseOr:               result = a_i | operand;
      BaseXor:              result = a_i ^ operand;
      BaseSll:              result = shifted_reversed;
      BaseSrl, BaseSra:     result = shifted;
      BaseCtz:              result = PqcEn ? 32'(trailing_zeros) : '0;
      BaseStepA, BaseStepB: result = stepped;
      BaseLink:             result = link_i;
      BaseCsr:              result = csr_i;
      BaseUnit:             result = unit_i;
      default:              result = '0;
    endcase
  end

  // A loaded word keeps the check bits that it had in memory.
  assign result_o = ctrl_i.result == BaseLoad ? load_i : add_intg(result);

  `OTBN_ASSERT_SETTLED(ShiftLeft_A, ctrl_i.result != BaseSll || result == a_i << operand[4:0])
  `OTBN_ASSERT_SETTLED(ShiftArithmetic_A,
      ctrl_i.result != BaseSra || signed'(result) == signed'(a_i) >>> operand[4:0])
  `OTBN_ASSERT_SETTLED(Less_A, !ctrl_i.subtract || less_o == (a_i < operand))

endmodule
