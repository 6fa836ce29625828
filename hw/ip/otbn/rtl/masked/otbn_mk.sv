// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The unit of the mk instructions: Keccak-f[1600] on a state in two shares.
//
//     wdr_a --+--> otbn_mk_share 0 <--> otbn_mk_chi <--> otbn_mk_share 1 <--+-- wdr_a
//             '--< result                    ^                    result >--'
//                                    its own generator
//
// It is apart from the extension's sponge, so that public hashing goes on beside it. Chi needs 400
// random bits a cycle, more than URND has to spare, so the unit has a second Bivium, which mk.init
// seeds from URND.

module otbn_mk
  import otbn_pkg::*;
  import otbn_unit_pkg::*;
  import otbn_urnd_pkg::*;
  import otbn_masked_pkg::*;
(
  input  logic clk_i,
  input  logic rst_ni,

  input  mk_ctrl_t   ctrl_i,
  input  unit_req_t  req_i,
  input  unit_step_t step_i,
  output unit_rsp_t  rsp_o,

  input  bivium_t urnd_i
);

  typedef logic [24:0][15:0] quarter_t;

  wide_t wdr_a;
  assign wdr_a = strip_intg(req_i.wdr_a);

  logic [4:0] round;
  logic [1:0] quarter;
  logic busy, shift, shift_next, chi, theta, rho, sequencer_err;

  // mk.init never waits, so it need not wait for `go`.
  otbn_mk_sequencer u_sequencer (
    .clk_i,
    .rst_ni,
    .start_i     (ctrl_i.permute && step_i.go && !busy),
    .cancel_i    (ctrl_i.init || req_i.wiping),
    .freeze_i    (step_i.freeze),
    .busy_o      (busy),
    .shift_o     (shift),
    .chi_o       (chi),
    .theta_o     (theta),
    .rho_o       (rho),
    .round_o     (round),
    .quarter_o   (quarter),
    .shift_next_o(shift_next),
    .err_o       (sequencer_err)
  );

  bivium_t generator_q, advanced;
  quarter_t block, random_q;

  otbn_bivium #(
    .Steps($bits(quarter_t))
  ) u_bivium (
    .state_i (generator_q),
    .state_o (advanced),
    .stream_o(block)
  );

  always_ff @(posedge clk_i) begin
    if (req_i.wipe) generator_q <= bivium_t'(wdr_a);
    else if (ctrl_i.init && step_i.go) generator_q <= urnd_i;
    else if (shift_next) generator_q <= advanced;
    if (shift_next || req_i.wipe) random_q <= block;
  end

  quarter_t [1:0] leaving, own, crossed;
  logic [1:0][24:0] crossed_parity;
  wide_t [1:0] taken;
  logic [1:0] corrupt;
  logic [3:0][15:0] iota;
  assign iota = chi ? otbn_keccak_pkg::round_constant(round) : '0;

  otbn_mk_chi #(
    .Slices(16)
  ) u_chi (
    .clk_i,
    .en_i     (shift && !ctrl_i.init),
    .chi_i    (chi && !ctrl_i.init),
    .state_i  (leaving),
    .random_i (random_q),
    .own_o    (own),
    .crossed_o(crossed),
    .parity_o (crossed_parity)
  );

  // Each data bit feeds three check bits, so those have the word's parity, or all its inverse.
  logic [KeccakRows-1:0] odd_operand;
  logic [BaseWordsPerWLEN-1:0] odd_words;
  for (genvar w = 0; w < BaseWordsPerWLEN; w++) begin : gen_words
    assign odd_words[w] = ^req_i.wdr_a[w][BaseIntgWidth-1:32];
  end
  assign odd_operand = {^odd_words[1:0], {KeccakRows - 1{^odd_words}}};

  for (genvar i = 0; i < 2; i++) begin : gen_shares
    wide_t given, row;
    quarter_t entering;
    logic [KeccakRows-1:0] opened, written;
    assign entering = i == 0 ? own[i] ^ $bits(quarter_t)'(iota[quarter]) : own[i];
    assign opened   = (ctrl_i.give[i] || ctrl_i.take[i]) && !busy ? ctrl_i.row : '0;
    assign written  = ctrl_i.give[i] && !busy && step_i.go ? ctrl_i.row : '0;

    prim_blanker #(WLEN) u_give (.in_i(wdr_a), .en_i(ctrl_i.give[i] || req_i.wipe), .out_o(given));
    prim_blanker #(WLEN) u_take (.in_i(row), .en_i(ctrl_i.take[i]), .out_o(taken[i]));

    otbn_mk_share u_share (
      .clk_i,
      .shift_i  (shift),
      .theta_i  (theta),
      .rho_i    (rho),
      .clear_i  (ctrl_i.init || step_i.start),
      .leaving_o(leaving[i]),
      .own_i    (entering),
      .crossed_i(crossed[i]),
      .open_i   (opened),
      .write_i  (req_i.wipe ? '1 : written),
      .xor_i    (given),
      .row_o    (row)
    );

    otbn_mk_parity u_parity (
      .clk_i,
      .clear_i         (ctrl_i.init || step_i.start || req_i.wiping),
      .shift_i         (shift),
      .first_i         (shift && quarter == '0),
      .leaving_i       (leaving[i]),
      .own_i           (entering),
      .crossed_parity_i(crossed_parity[i]),
      .open_i          (opened),
      .row_i           (row),
      .flip_i          (written & odd_operand),
      .err_o           (corrupt[i])
    );
  end

  always_comb begin
    rsp_o              = '0;
    rsp_o.stall        = busy && (ctrl_i.permute || |ctrl_i.give || |ctrl_i.take);
    rsp_o.wdr_wdata    = taken[0] | taken[1];
    rsp_o.reg_intg_err = |corrupt;
    rsp_o.state_err    = sequencer_err;
  end

  logic unused;
  assign unused = ^{req_i, step_i};

endmodule
