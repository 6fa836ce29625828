// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The multiply-accumulate unit and ACC. The multiplier is outside, as the extension shares it.
//
// A vector multiply makes two lanes at a time and writes each quarter of d as soon as it is ready,
// so it needs no register of its own. It starts at a random quarter, and overwrites ACC from URND
// after each. In case d is b, the chosen lane of b waits in ACC's top word. A Montgomery multiply
// keeps its intermediate values in ACC too, and for each quarter:
//
//   step 0   ACC[127:0]   = c = a * b
//   step 1   ACC[255:128] = m = c * mu, of which the low 32 bits count
//   step 2   d            = (c + m * q) >> 32

`include "otbn_assert.svh"

module otbn_mac
  import otbn_pkg::*;
  import otbn_ctrl_pkg::*;
#(
  parameter bit                PqcEn          = 1'b1,
  parameter bit                SecFixMacOpSeq = 1'b0,
  parameter bn_mac_urnd_perm_t RndCnstPerm    = otbn_urnd_pkg::default_mac_permutation()
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  mac_ctrl_t ctrl_i,
  input  logic      vector_next_i,  // ctrl_i.vector in the next cycle
  input  phase_t    phase_i,
  input  logic      go_i,
  input  logic      wipe_i,  // ACC = a

  input  wide_t       a_i,
  input  wide_t       b_i,
  input  logic [63:0] mod_i,
  input  wide_t       urnd_i,
  output logic        urnd_needed_o,  // ACC takes the next cycle's bits

  output logic [63:0]  mul_a_o,
  output logic [63:0]  mul_b_o,
  output logic         mul_dual_o,
  output logic [127:0] mul_addend_o,
  input  logic [127:0] mul_sum_i,
  input  logic         mul_carry_i,

  output wide_t      result_o,    // zero when the MAC is not in use
  output logic [3:0] quarters_o,  // those of d to write in this cycle; all, when it is not in use
  output logic       intg_err_o,
  output logic       state_err_o
);

  localparam int Half = WLEN / 2;

  wide_intg_t acc_q, acc_d;
  wide_t acc;
  assign acc = strip_intg(acc_q);

  logic begins, first_step, second_step, third_step, ends_quarter, ends;
  assign begins       = phase_i == '0;
  assign first_step   = ctrl_i.multiply && phase_i.step == 2'd0;
  assign second_step  = ctrl_i.montgomery && phase_i.step == 2'd1;
  assign third_step   = ctrl_i.montgomery && phase_i.step == 2'd2;
  assign ends_quarter = ctrl_i.vector && (third_step || !ctrl_i.montgomery);
  assign ends         = ends_quarter && &phase_i.quarter;

  assign urnd_needed_o = ctrl_i.vector && ctrl_i.write_acc &&
                         (ctrl_i.montgomery ? second_step : phase_i.quarter == 2'd2);

  // SEC_CM: MAC.CTRL_FLOW.SCA
  // The quarter that a vector multiply is at, one-hot. The first is drawn as it leaves the decoder.
  logic [1:0] random_quarter;
  logic [3:0] order_d, order_q;
  assign random_quarter =
      SecFixMacOpSeq ? '0 : {urnd_i[RndCnstPerm[193]], urnd_i[RndCnstPerm[192]]};

  always_comb begin
    order_d = go_i && ends_quarter ? {order_q[2:0], order_q[3]} : order_q;
    if (!ctrl_i.vector || ends) order_d = 4'b1 << random_quarter;
    if (!vector_next_i) order_d = '0;
  end

  otbn_dup_flop #(
    .Width(4)
  ) u_order (
    .clk_i,
    .rst_ni,
    .d_i  (order_d),
    .q_o  (order_q),
    .err_o(state_err_o)
  );

  function automatic logic [63:0] extend_lanes(logic [1:0][15:0] lanes);
    return {32'(signed'(lanes[1])), 32'(signed'(lanes[0]))};
  endfunction

  logic [63:0] a_quarters[4], b_quarters[4], a_quarter, b_quarter;
  for (genvar q = 0; q < 4; q++) begin : gen_quarters
    assign a_quarters[q] = a_i[64*q+:64];
    assign b_quarters[q] = b_i[64*q+:64];
  end

  // SEC_CM: DATA_REG_SW.SCA
  otbn_wide_mux #(
    .Width (64),
    .Inputs(4)
  ) u_a_mux (
    .in_i (a_quarters),
    .sel_i(ctrl_i.quarter_a | (order_q & {4{first_step}})),
    .out_o(a_quarter)
  );

  otbn_wide_mux #(
    .Width (64),
    .Inputs(4)
  ) u_b_mux (
    .in_i (b_quarters),
    .sel_i((ctrl_i.quarter_b & {4{begins}}) | (order_q & {4{first_step && !ctrl_i.by_lane}})),
    .out_o(b_quarter)
  );

  logic [31:0] lane;
  assign lane = !begins ? acc[WLEN-1-:32] : ctrl_i.odd_lane ? b_quarter[63:32] : b_quarter[31:0];

  always_comb begin
    mul_a_o = a_quarter;
    mul_b_o = ctrl_i.by_lane && first_step ? {2{lane}} : b_quarter;
    if (PqcEn && ctrl_i.signed_16) begin
      mul_a_o = extend_lanes({mul_a_o[47:32], mul_a_o[15:0]});
      mul_b_o = extend_lanes({mul_b_o[47:32], mul_b_o[15:0]});
    end
    if (second_step) begin
      mul_a_o |= {acc[64+:32], acc[0+:32]};
      mul_b_o |= {2{mod_i[63:32]}};
    end
    if (third_step) begin
      mul_a_o |= {acc[Half+64+:32], acc[Half+:32]};
      mul_b_o |= {2{mod_i[31:0]}};
    end
  end

  assign mul_dual_o = ctrl_i.vector;

  // The multiplier adds the two quarters of ACC that the product meets. Those above take its carry.
  logic [3:0][63:0] augend;
  logic [Half-1:0] above;
  wide_t total;
  logic [1:0] shift;
  assign shift  = second_step ? 2'd2 : ctrl_i.shift;
  assign augend = ctrl_i.add_acc || second_step || third_step ? acc : '0;
  assign above  = shift[0] ? Half'(augend[3]) : augend[3:2];

  // Written as a shift and a cast, this is cut before it is shifted in Verilator 5.052.
  assign mul_addend_o = {shift == 2'd3 ? 64'b0 : augend[shift+1'b1], augend[shift]};

  // The carry comes last of all. The buffer keeps synthesis from moving it into the incrementer.
  logic [Half-1:0] above_plus_one, carried;
  prim_buf #(
    .Width(Half)
  ) u_incremented (
    .in_i (above + 1'b1),
    .out_o(above_plus_one)
  );
  assign carried = mul_carry_i ? above_plus_one : above;

  always_comb begin
    unique case (shift)
      2'd0:    total = {carried, mul_sum_i};
      2'd1:    total = {carried[63:0], mul_sum_i, augend[0]};
      2'd2:    total = {mul_sum_i, augend[1:0]};
      default: total = {mul_sum_i[63:0], augend[2:0]};
    endcase
  end

  logic [63:0] lanes;
  assign lanes = ctrl_i.montgomery ? {total[96+:32], total[32+:32]} : {total[64+:32], total[0+:32]};

  always_comb begin
    result_o = '0;
    if (ctrl_i.out_full) result_o |= total;
    if (ctrl_i.out_low) result_o[Half-1:0] |= total[Half-1:0];
    if (ctrl_i.out_high) result_o[WLEN-1:Half] |= total[Half-1:0];
    if (ends_quarter) result_o |= {4{lanes}};
  end

  assign quarters_o = ctrl_i.vector ? order_q & {4{ends_quarter}} :
                      ctrl_i.out_low ? 4'b0011 : ctrl_i.out_high ? 4'b1100 : 4'b1111;

  wide_t acc_next;
  always_comb begin
    if (ctrl_i.load_acc || wipe_i) acc_next = a_i;
    else if (ends_quarter) acc_next = urnd_i;
    else if (ctrl_i.out_low || ctrl_i.out_high) acc_next = total >> Half;
    else acc_next = total;
    if (ctrl_i.by_lane && !ends) acc_next[WLEN-1-:32] = lane;
  end

  otbn_wide_intg_enc u_acc_enc (
    .data_i(acc_next),
    .data_o(acc_d)
  );

  always_ff @(posedge clk_i) begin
    if ((ctrl_i.write_acc && go_i) || wipe_i) acc_q <= acc_d;
  end

  logic [BaseWordsPerWLEN-1:0] bad_words;
  otbn_wide_intg_check u_acc_check (
    .data_i(acc_q),
    .err_o (bad_words)
  );

  assign intg_err_o = |bad_words;

  `OTBN_ASSERT_SETTLED(Total_A,
      ctrl_i.vector || total == augend + (WLEN'(mul_a_o) * WLEN'(mul_b_o) << 64 * shift))

endmodule
