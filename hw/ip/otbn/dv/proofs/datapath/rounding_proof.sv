// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// A rounding instruction equals its definition in FIPS 203 or 204 for every 32-bit word, from the
// decoder through the choice of operands and the multiplier to the second stage's result.
module rounding_proof
  import otbn_insn_pkg::*;
  import otbn_pqc_lanes_pkg::*;
  import otbn_pqc_ctrl_pkg::*;
#(
  parameter logic [31:0] Insn = '0
) (
  input  logic [31:0] word_i,
  input  logic        hint_i,
  output logic        bad_o
);

  localparam insn_e Op = decode_insn(Insn);
  localparam operands_t Ops = decode_operands(Op, Insn);

  otbn_ctrl_pkg::insn_ctrl_t decoded;
  pqc_ctrl_t   ctrl;
  vector_t     left, right, addend, second_addend;
  logic [47:0] product;
  word_t       result;

  otbn_pqc_decoder u_decoder (
    .insn_i(Op),
    .ops_i (Ops),
    .ctrl_o(decoded)
  );
  assign ctrl = decoded.units.pqc;

  otbn_pqc_operands u_operands (
    .ctrl_i         (ctrl.operands),
    .wdr_a_i        (256'(word_i)),
    .wdr_b_i        ('1),
    .twiddles_i     ('0),
    .left_o         (left),
    .right_o        (right),
    .addend_o       (addend),
    .second_addend_o(second_addend)
  );

  otbn_multiplier #(
    .Width     (24),
    .WholeWidth(23)
  ) u_multiplier (
    .x_i     (left[0]),
    .y_i     (right[0]),
    .addend_i('0),
    .dual_i  (ctrl.operands.kem),
    .sum_o   (product),
    .carry_o ()
  );

  otbn_pqc_word u_word (
    .kem_i          (ctrl.late.kem),
    .inverse_i      (1'b0),
    .reduce_sum_i   (1'b1),
    .round_i        (ctrl.late.round),
    .compress_bits_i(ctrl.late.compress_bits),
    .product_i      (product),
    .fields_i       ('0),
    .addend_i       (addend[0] | ctrl.addend_constant),
    .second_addend_i(second_addend[0]),
    .hint_i         (hint_i && ctrl.twiddle.read_hints),
    .sum_o          (result),
    .difference_o   ()
  );

  function automatic logic [15:0] compress(logic [11:0] x);
    return 16'(((24'(x) << Ops.bits) + 24'd1664) / 24'd3329) & ~(16'hffff << Ops.bits);
  endfunction

  function automatic logic [15:0] decompress(logic [15:0] lane);
    logic [15:0] y = lane & ~(16'hffff << Ops.bits);
    return 16'((32'(y) * 3329 + (1 << (Ops.bits - 1))) >> Ops.bits);
  endfunction

  // Algorithms 36 and 40 of FIPS 204: r = 2 * gamma2 * k + r0, with -gamma2 < r0 <= gamma2.
  localparam int Q = 8380417;
  localparam int M = Op inside {InsnBnHighbits, InsnBnUsehint} ? Ops.parts : 1;
  localparam int Gamma2 = (Q - 1) / (2 * M);

  function automatic int use_hint(logic hint, logic [22:0] lane);
    int r = lane >= Q ? lane - Q : lane;
    int r1 = 0;
    for (int k = 0; k <= M; k++) begin
      if (r > (2 * k - 1) * Gamma2) r1 = hint ? (k + M - 1) % M : k % M;
      if (r > 2 * k * Gamma2 && hint) r1 = (k + 1) % M;
    end
    return r1;
  endfunction

  logic [31:0] wanted;
  if (Op == InsnBnCompress) begin : gen_compress
    assign wanted = {compress(word_i[27:16]), compress(word_i[11:0])};
  end else if (Op == InsnBnDecompress) begin : gen_decompress
    assign wanted = {decompress(word_i[31:16]), decompress(word_i[15:0])};
  end else begin : gen_high_bits
    assign wanted = use_hint(Op == InsnBnUsehint && hint_i, word_i[22:0]);
  end

  assign bad_o = widen(result, ctrl.late.kem) != wanted;

endmodule
