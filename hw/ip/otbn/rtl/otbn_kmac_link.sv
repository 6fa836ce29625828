// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The KMAC link: the unit through which a program hashes on the chip's KMAC block. Messages and
// digests pass through two WSRs as XOR shares, which the link never joins.

`include "prim_assert.sv"

module otbn_kmac_link
  import otbn_pkg::*;
  import otbn_unit_pkg::*;
  import otbn_kmac_pkg::*;
(
  input  logic clk_i,
  input  logic rst_ni,

  input  unit_req_t  req_i,
  input  unit_step_t step_i,
  output unit_rsp_t  rsp_o,

  output kmac_pkg::app_req_t kmac_o,
  input  kmac_pkg::app_rsp_t kmac_i
);

  typedef struct packed {
    logic msg_write;
    logic ctrl;
    logic rsp;
  } errors_t;

  typedef struct packed {
    logic [1:0][5:0]       cfg;  // the configuration, and its complement
    logic [Beats-1:0][7:0] strobes;
    errors_t               errors;
    logic                  waiting;     // a digest beat is in the WSRs
    logic [1:0]            shares_read;
    logic                  closing;
  } regs_t;

  regs_t regs_d, regs_q;
  kmac_command_t command, accepts;
  kmac_phase_t phase;
  logic [Beats-1:0] beat;
  logic [7:0] strobes;
  logic closing, ready, regs_err, session_err;

  assign closing = req_i.wiping || regs_q.closing;
  assign ready   = phase.ready && !closing;
  assign command = req_i.write.kmac_ctrl && step_i.go ? kmac_command_t'(req_i.gpr_a) : '0;

  always_comb begin
    strobes = '0;
    for (int i = 0; i < Beats; i++) if (beat[i]) strobes |= regs_q.strobes[i];
  end

  otbn_kmac_session u_session (
    .clk_i,
    .rst_ni,
    .command_i  (command),
    .accepts_o  (accepts),
    .closing_i  (closing),
    .freeze_i   (step_i.freeze),
    .strobes_i  (strobes),
    .req_ready_i(kmac_i.req_ready),
    .finished_i (kmac_i.rsp_valid && kmac_i.rsp_finish),
    .phase_o    (phase),
    .beat_o     (beat),
    .err_o      (session_err)
  );

  // Responses. A read counts as soon as it has its turn, which keeps the late knowledge of faults
  // off the port; after a fault the session is closed anyway.

  logic [1:0] reads, writes, wipes, shares_read;
  logic used_up, rsp_ready, answered, stores;

  assign reads  = {req_i.read.kmac_data_s1, req_i.read.kmac_data_s0};
  assign writes = {req_i.write.kmac_data_s1, req_i.write.kmac_data_s0} & {2{step_i.go}};
  assign wipes  = {req_i.wipe_wsr.kmac_data_s1, req_i.wipe_wsr.kmac_data_s0};

  assign shares_read = regs_q.shares_read | (reads & {2{step_i.turn && regs_q.waiting}});
  assign used_up     = &shares_read;
  assign rsp_ready   = phase.draining || (phase.digest && (!regs_q.waiting || used_up));
  assign answered    = rsp_ready && kmac_i.rsp_valid;
  assign stores      = answered && phase.digest && !kmac_i.error && !closing;

  // Data.

  wide_intg_t rdata[2];
  logic [1:0][63:0] message, digest;
  logic [1:0] bad_d, bad_q;
  logic bad_err;

  assign digest = {kmac_i.digest_s1[63:0], kmac_i.digest_s0[63:0]};

  for (genvar share = 0; share < 2; share++) begin : gen_shares
    wide_intg_t value;
    logic [2*BaseIntgWidth-1:0] beats[Beats];
    word_intg_t [1:0] chosen, arriving;
    logic [1:0] bad_words;

    otbn_intg_enc #(2) u_enc (.data_i(digest[share]), .data_o(arriving));

    // SEC_CM: KMAC.DATA_REG.INTEGRITY
    // SEC_CM: KMAC.DATA_REG.SEC_WIPE
    otbn_wsr u_wsr (
      .clk_i,
      .write_i      (writes[share] || wipes[share]),
      .wdata_i      (req_i.wdr_a),
      .update_i     (BaseWordsPerWLEN'({2{stores}})),
      .update_data_i(ExtWLEN'(arriving)),
      .read_i       (reads[share]),
      .rdata_o      (rdata[share]),
      .value_o      (value)
    );

    for (genvar i = 0; i < Beats; i++) begin : gen_beats
      assign beats[i] = value[2*i+:2];
    end

    prim_onehot_mux #(
      .Width (2 * BaseIntgWidth),
      .Inputs(Beats)
    ) u_beat_mux (
      .clk_i, .rst_ni, .in_i(beats), .sel_i(beat), .out_o(chosen)
    );

    otbn_intg_check #(2) u_check (.data_i(chosen), .err_o(bad_words));

    assign message[share] = {chosen[1][31:0], chosen[0][31:0]};
    assign bad_d[share]   = strobes != '0 && |bad_words;
  end

  // Each share's verdict is stored before it meets the other's.
  otbn_dup_flop #(
    .Width(2)
  ) u_bad (
    .clk_i,
    .rst_ni,
    .d_i  (bad_d),
    .q_o  (bad_q),
    .err_o(bad_err)
  );

  assign kmac_o = '{
      req_valid: phase.starting || phase.last || strobes != '0,
      data_s0: message[0] | (phase.starting ? 64'(regs_q.cfg[0]) : '0),
      data_s1: message[1] | (phase.starting ? 64'(regs_q.cfg[1]) : '0),
      strb: strobes,
      req_last: phase.last,
      rsp_ready: rsp_ready
  };

  // The CSRs.

  logic [31:0] csr, written;
  always_comb begin
    csr = '0;
    if (req_i.read.kmac_status) csr |= 32'({regs_q.errors, regs_q.waiting || phase.ended, ready});
    if (req_i.read.kmac_cfg) csr |= {16'(regs_q.cfg[1]), 16'(regs_q.cfg[0])};
    if (req_i.read.kmac_strb) csr |= regs_q.strobes;
  end
  assign written = csr_written(req_i.csr_set, req_i.gpr_a, csr);

  logic sets_cfg, sets_strobes;
  errors_t raised, cleared;
  assign sets_cfg     = req_i.write.kmac_cfg && step_i.go;
  assign sets_strobes = req_i.write.kmac_strb && step_i.go;

  assign raised = '{
      msg_write: ((|writes || sets_cfg || sets_strobes) && !ready) || (|writes && stores),
      ctrl: |(command & ~accepts) || $countones(command) > 1,
      rsp: answered && kmac_i.error
  };
  assign cleared = command.close && accepts.close ? '1 :
                   req_i.write.kmac_status && step_i.go ? written[4:2] : '0;

  always_comb begin
    regs_d = regs_q;
    if (sets_cfg) regs_d.cfg = {written[21:16], written[5:0]};
    if (sets_strobes) regs_d.strobes = written;
    regs_d.errors = (regs_q.errors & ~cleared) | raised;

    regs_d.waiting     = (regs_q.waiting && !used_up) || answered;
    regs_d.shares_read = used_up ? '0 : shares_read;
    if (!phase.digest || command.done || closing) {regs_d.waiting, regs_d.shares_read} = '0;

    // The wipe does not wait for the KMAC block, so closing may last into the next run.
    regs_d.closing = closing;
    if (closing && phase.idle) regs_d = '0;
  end

  // SEC_CM: KMAC.CTRL.REDUN
  otbn_dup_flop #(
    .Width($bits(regs_t))
  ) u_regs (
    .clk_i,
    .rst_ni,
    .d_i  (regs_d),
    .q_o  (regs_q),
    .err_o(regs_err)
  );

  always_comb begin
    rsp_o              = '0;
    rsp_o.gpr_wdata    = csr;
    rsp_o.wsr_valid    = |reads;
    rsp_o.wsr_rdata    = rdata[0] | rdata[1];
    rsp_o.reg_intg_err = |bad_q;
    rsp_o.state_err    = regs_err || session_err || bad_err;
  end

  logic unused;
  assign unused = ^{req_i, step_i, kmac_i};

  `ASSERT(OneKindOfRequest_A, $onehot0({phase.starting, phase.last, |beat}))

endmodule
