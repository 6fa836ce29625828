// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The masking accelerator's datapath: a ring of eight stages, which holds a whole vector.
//
//     lane --> remask --> operands --> adder (6 stages) --+--> result (secAdd, A2B, secAddMod)
//                            ^                            +--> reveal --> result (B2A)
//                            `---- + q if no carry <-- first sum
//
// All but secAdd go round twice: A + B is a value less q, and the second pass adds q back if that
// was negative. A2B adds its two arithmetic shares, each split afresh. B2A adds -m to its value for
// a random m below q, and reveals the sum, which with m makes two arithmetic shares.

module otbn_mai_lane
  import otbn_mai_pkg::*;
(
  input  logic clk_i,

  input  mai_route_t route_i,
  input  logic       tick_i,   // the ring moves on, unless it skips
  input  logic       flush_i,
  output logic       skip_o,   // B2A has drawn no m in this cycle

  // Zero unless the route takes them.
  input  logic [1:0][31:0] a_i,
  input  logic [1:0][31:0] b_i,
  input  logic [31:0]      q_i,

  input  logic [1:0][31:0] masks_i,
  input  logic [321:0]     gadgets_i,

  output logic [1:0][31:0] result_o,
  output logic             intg_err_o,

  input  mai_guest_data_t  guest_i,
  input  logic             guest_advance_i,
  input  logic             guest_no_carries_i,
  output logic [1:0][32:0] sum_o,
  output logic [1:0][31:0] first_sum_o
);

  localparam int Lanes = otbn_pkg::BaseWordsPerWLEN;

  logic [31:0] q_bits, m;
  for (genvar i = 0; i < 32; i++) begin : gen_q_bits
    assign q_bits[i] = |q_i[31:i];
  end

  logic advance, converts;
  assign m        = masks_i[0] & q_bits & {32{route_i.take_b2a}};
  assign skip_o   = route_i.take_b2a && m >= q_i;
  assign advance  = (tick_i && !skip_o) || guest_advance_i || flush_i;
  assign converts = route_i.take_a2b || route_i.take_b2a;

  // SEC_CM: MAI.DATA_REG.MASKING
  logic [31:0] boolean_a1, arithmetic_a1, a_mask, b_mask, subtrahend, difference;
  prim_blanker #(32) u_boolean (
    .in_i(a_i[1]), .en_i(route_i.take_add || route_i.take_b2a), .out_o(boolean_a1)
  );
  prim_blanker #(32) u_arithmetic (.in_i(a_i[1]), .en_i(route_i.take_a2b), .out_o(arithmetic_a1));
  prim_blanker #(32) u_a_mask (.in_i(masks_i[0]), .en_i(route_i.take_a2b), .out_o(a_mask));
  prim_blanker #(32) u_b_mask (.in_i(masks_i[1]), .en_i(converts), .out_o(b_mask));

  // For m = 0 the first pass must still be negative, so q stands in for it.
  assign subtrahend = m | (converts && m == '0 ? q_i : '0);
  assign difference = arithmetic_a1 - subtrahend;

  logic [1:0][31:0] a_q, b_q, revealed_q;
  logic [1:0][32:0] sum, first_sum_q;
  logic [1:0] a_err, b_err, first_sum_err, revealed_err;
  logic adder_err;

  otbn_masked_adder u_adder (
    .clk_i,
    .en_i        (advance),
    .a_i         (a_q),
    .b_i         (b_q),
    .no_carries_i(guest_no_carries_i),
    .random_i    (gadgets_i),
    .sum_o       (sum),
    .intg_err_o  (adder_err)
  );

  logic [1:0][31:0] a_d, b_d, again, correction, given, revealed;
  assign a_d = guest_i.a | again | {boolean_a1 | a_mask, a_i[0] ^ a_mask};
  assign b_d = guest_i.b | correction | b_i | {b_mask, difference ^ b_mask};

  for (genvar i = 0; i < 2; i++) begin : gen_shares
    prim_blanker #(64) u_second_pass (
      .in_i ({first_sum_q[i][31:0], first_sum_q[i][32] == 1'(i) ? q_i : 32'b0}),
      .en_i (route_i.second_pass),
      .out_o({again[i], correction[i]})
    );
    prim_blanker #(32) u_give (.in_i(sum[i][31:0]), .en_i(route_i.give_sum), .out_o(given[i]));
    prim_blanker #(32) u_reveal (
      .in_i(sum[i][31:0] & q_bits), .en_i(route_i.reveal), .out_o(revealed[i])
    );

    // In A2B each operand has one arithmetic share, so no parity may span both.
    otbn_parity_flop #(32) u_a (
      .clk_i, .en_i(advance), .d_i(a_d[i]), .q_o(a_q[i]), .err_o(a_err[i])
    );
    otbn_parity_flop #(32) u_b (
      .clk_i, .en_i(advance), .d_i(b_d[i]), .q_o(b_q[i]), .err_o(b_err[i])
    );
    otbn_parity_flop #(33) u_first_sum (
      .clk_i, .en_i(advance), .d_i(sum[i]), .q_o(first_sum_q[i]), .err_o(first_sum_err[i])
    );
    // Only the shares of B2A's sum enter these, so no glitch can join any others.
    otbn_parity_flop #(32) u_revealed (
      .clk_i, .en_i(tick_i || flush_i), .d_i(revealed[i]), .q_o(revealed_q[i]),
      .err_o(revealed_err[i])
    );
  end

  // Each m waits for its lane, with its parity on top.
  logic [Lanes-1:0][32:0] m_q;
  logic [31:0] given_m;
  logic m_verdict_q;

  always_ff @(posedge clk_i) begin
    if ((advance && (route_i.take_b2a || route_i.give_b2a)) || flush_i) begin
      m_q <= {^m, m, m_q[Lanes-1:1]};
    end
    m_verdict_q <= ^m_q[0];
  end

  prim_blanker #(32) u_give_m (.in_i(m_q[0][31:0]), .en_i(route_i.give_b2a), .out_o(given_m));

  assign intg_err_o  = |{a_err, b_err, adder_err, first_sum_err, revealed_err, m_verdict_q};
  assign result_o    = guest_i.result | given | {revealed_q[0] ^ revealed_q[1], given_m};
  assign sum_o       = sum;
  assign first_sum_o = {first_sum_q[1][31:0], first_sum_q[0][31:0]};

endmodule
