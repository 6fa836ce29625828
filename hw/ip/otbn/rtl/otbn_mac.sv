// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The multiply-accumulate unit and ACC.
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
  parameter bit                Fpga           = 1'b0,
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

  logic [63:0] mul_a, mul_b;
  logic [31:0] lane;
  assign lane = !begins ? acc[WLEN-1-:32] : ctrl_i.odd_lane ? b_quarter[63:32] : b_quarter[31:0];

  always_comb begin
    mul_a = a_quarter;
    mul_b = ctrl_i.by_lane && first_step ? {2{lane}} : b_quarter;
    if (PqcEn && ctrl_i.signed_16) begin
      mul_a = extend_lanes({mul_a[47:32], mul_a[15:0]});
      mul_b = extend_lanes({mul_b[47:32], mul_b[15:0]});
    end
    if (second_step) begin
      mul_a |= {acc[64+:32], acc[0+:32]};
      mul_b |= {2{mod_i[63:32]}};
    end
    if (third_step) begin
      mul_a |= {acc[Half+64+:32], acc[Half+:32]};
      mul_b |= {2{mod_i[31:0]}};
    end
  end

  // The product meets two quarters of ACC, from quarter `shift` on, and the multiplier adds those.
  logic [3:0][63:0] old, total;
  logic [3:0] lower, upper, outside;
  logic [1:0] shift;
  logic adds;
  assign old     = acc;
  assign shift   = second_step ? 2'd2 : ctrl_i.shift;
  assign adds    = ctrl_i.add_acc || second_step || third_step;
  assign lower   = 4'b0001 << shift;
  assign upper   = 4'b0010 << shift;
  assign outside = adds ? ~(lower | upper) : '0;

  logic [1:0][63:0] mul_addend, mul_sum;
  logic mul_carry;

  always_comb begin
    mul_addend = '0;
    for (int q = 0; q < 4; q++) begin
      if (adds && lower[q]) mul_addend[0] |= old[q];
      if (adds && upper[q]) mul_addend[1] |= old[q];
    end
  end

  otbn_multiplier #(
    .Width    (64),
    .HasAddend(1'b1),
    .Fpga     (Fpga)
  ) u_multiplier (
    .x_i     (mul_a),
    .y_i     (mul_b),
    .addend_i(mul_addend),
    .dual_i  (ctrl_i.vector),
    .sum_o   (mul_sum),
    .carry_o (mul_carry)
  );

  // The quarters above take its carry. That comes last of all, so the bits that it would flip are
  // found beforehand, behind a buffer that keeps synthesis from moving it into that search.
  logic [3:0] carries;
  assign carries = {shift == 2'd1 || (shift == 2'd0 && &old[2]), shift == 2'd0, 2'b0} &
                   {4{mul_carry}};

  for (genvar q = 0; q < 4; q++) begin : gen_total
    logic [63:0] flipped;
    if (q < 2) begin : gen_never_above
      assign flipped = '0;
    end else begin : gen_above
      prim_buf #(64) u_flipped (.in_i(old[q] ^ (old[q] + 1'b1)), .out_o(flipped));
    end
    assign total[q] = (lower[q] ? mul_sum[0] : '0) | (upper[q] ? mul_sum[1] : '0) |
                      (outside[q] ? old[q] ^ (carries[q] ? flipped : '0) : '0);
  end

  logic [63:0] lanes;
  assign lanes = ctrl_i.montgomery ? {total[1][63:32], total[0][63:32]}
                                   : {total[1][31:0], total[0][31:0]};

  always_comb begin
    result_o = '0;
    if (ctrl_i.out_full) result_o |= total;
    if (ctrl_i.out_low) result_o[Half-1:0] |= total[1:0];
    if (ctrl_i.out_high) result_o[WLEN-1:Half] |= total[1:0];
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

  otbn_intg_enc u_acc_enc (
    .data_i(acc_next),
    .data_o(acc_d)
  );

  always_ff @(posedge clk_i) begin
    if ((ctrl_i.write_acc && go_i) || wipe_i) acc_q <= acc_d;
  end

  logic [BaseWordsPerWLEN-1:0] bad_words;
  otbn_intg_check u_acc_check (
    .data_i(acc_q),
    .err_o (bad_words)
  );

  assign intg_err_o = |bad_words;

  `OTBN_ASSERT_SETTLED(Total_A,
      ctrl_i.vector || total == (adds ? acc : '0) + (WLEN'(mul_a) * WLEN'(mul_b) << 64 * shift))

endmodule
