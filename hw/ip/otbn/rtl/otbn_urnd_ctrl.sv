// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// URND control: the unit through which a program stops the generator, reads its state and puts one
// back, so that it can draw the same bits twice.

module otbn_urnd_ctrl
  import otbn_pkg::*;
  import otbn_unit_pkg::*;
  import otbn_urnd_pkg::*;
(
  input  logic clk_i,
  input  logic rst_ni,

  input  unit_req_t  req_i,
  input  unit_step_t step_i,
  output unit_rsp_t  rsp_o,

  input  logic          enabled_i,  // by the host
  input  logic          needed_i,   // the generator advances in this cycle, stopped or not
  input  urnd_view_t    view_i,
  output urnd_command_t command_o
);

  typedef struct packed {
    logic used_while_stopped;
    logic restoring;
    logic stopped;
  } status_t;

  status_t status_d, status_q;
  logic restore, start, stop, status_err;

  assign {restore, start, stop} =
      req_i.write.urnd_ctrl && step_i.go && enabled_i ? req_i.gpr_a[2:0] : '0;

  assign command_o = '{
      stop: !start && (stop || status_q.stopped),
      restore: req_i.write.urnd_state && step_i.go && enabled_i && status_q.restoring,
      word: req_i.wdr_a[0][31:0]
  };

  always_comb begin
    status_d         = status_q;
    status_d.stopped = command_o.stop;

    if (restore) status_d.restoring = 1'b1;
    if (command_o.restore && view_i.last_word) status_d.restoring = 1'b0;

    if (stop) status_d.used_while_stopped = !status_q.stopped && (needed_i || start);
    if (status_q.stopped && needed_i && !start && !step_i.freeze) begin
      status_d.used_while_stopped = 1'b1;
    end

    if (req_i.wiping) status_d = '0;
  end

  // SEC_CM: URND.CTRL.REDUN
  otbn_dup_flop #(
    .Width($bits(status_t))
  ) u_status (
    .clk_i,
    .rst_ni,
    .d_i  (status_d),
    .q_o  (status_q),
    .err_o(status_err)
  );

  bivium_t state;
  prim_blanker #(BiviumWidth) u_state (
    .in_i(view_i.state), .en_i(req_i.read.urnd_state && enabled_i), .out_o(state)
  );

  always_comb begin
    rsp_o = '0;
    if (req_i.read.urnd_status) begin
      rsp_o.gpr_wdata = {6'(SeedWordWidth), 10'(BiviumWidth), 12'b0, status_q, enabled_i};
    end
    rsp_o.wdr_wdata = WLEN'(state);
    rsp_o.state_err = status_err;
  end

  logic unused;
  assign unused = ^{req_i, step_i};

endmodule
