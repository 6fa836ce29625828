// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The unit of the sec instructions. It streams vectors through the masking accelerator's adder,
// where a program would otherwise have to write six registers and poll. It has no wide state of its
// own: it borrows the accelerator's registers and ring, and the extension's reducer and sampler.

module otbn_sec
  import otbn_pkg::*;
  import otbn_unit_pkg::*;
  import otbn_masked_pkg::*;
  import otbn_mai_pkg::*;
(
  input  logic clk_i,
  input  logic rst_ni,

  input  sec_ctrl_t  ctrl_i,
  input  unit_req_t  req_i,
  input  unit_step_t step_i,
  output unit_rsp_t  rsp_o,

  input  otbn_urnd_pkg::urnd_t urnd_i,
  output logic                 urnd_needed_o,

  output mai_guest_ctrl_t mai_ctrl_o,
  output mai_guest_data_t mai_data_o,
  output mai_guest_step_t mai_step_o,
  input  mai_view_t       mai_i,

  output otbn_pqc_pkg::pqc_guest_t pqc_o
);

  // The stream.

  logic [1:0] open, put;
  logic [7:0] take, give;
  logic [31:0] join_mask_d, join_mask_q;
  logic inputs_free, complete, advance, no_carries, sequencer_err, mask_err, lane_err;
  sec_route_t route;

  assign put = ctrl_i.put & {2{step_i.go && inputs_free}};

  // The ring rests while an instruction draws on URND, so that no bit has two users.
  otbn_sec_sequencer u_sequencer (
    .clk_i,
    .rst_ni,
    .launch_i     (put[1]),
    .op_i         (ctrl_i.op),
    .close_i      (ctrl_i.get[1] && step_i.turn && complete),
    .hold_i       (step_i.freeze || step_i.draws),
    .abort_i      (req_i.wiping),
    .open_o       (open),
    .inputs_free_o(inputs_free),
    .complete_o   (complete),
    .advance_o    (advance),
    .take_o       (take),
    .give_o       (give),
    .no_carries_o (no_carries),
    .route_o      (route),
    .err_o        (sequencer_err)
  );

  otbn_sec_lane u_lane (
    .clk_i,
    .route_i    (route),
    .advance_i  (advance || req_i.wiping),
    .join_mask_i(join_mask_q),
    .random_i   (urnd_i.masks[0]),
    .ring_i     (mai_i),
    .ring_o     (mai_data_o),
    .intg_err_o (lane_err)
  );

  assign mai_ctrl_o = '{
      busy: open[0],
      take: take,
      no_carries: no_carries,
      read_result: ctrl_i.get & {2{complete}}
  };
  assign mai_step_o    = '{advance: advance, put: put, give: give};
  assign urnd_needed_o = open[0] || put[1];

  always_comb begin
    join_mask_d = join_mask_q;
    if (req_i.write.sec_join_mask && step_i.go) begin
      join_mask_d = csr_written(req_i.csr_set, req_i.gpr_a, join_mask_q);
    end
    if (req_i.wiping) join_mask_d = '0;
  end

  otbn_dup_flop #(
    .Width(32)
  ) u_join_mask (
    .clk_i,
    .rst_ni,
    .d_i  (join_mask_d),
    .q_o  (join_mask_q),
    .err_o(mask_err)
  );

  // sec.rndq and sec.keep.

  for (genvar i = 0; i < BaseWordsPerWLEN; i++) begin : gen_words
    prim_and2 #(48) u_draw (
      .in0_i(urnd_i[48*i+:48]),
      .in1_i({{2{ctrl_i.draw_kem}}, {46{ctrl_i.draw_kem || ctrl_i.draw_dsa}}}),
      .out_o(pqc_o.products[i])
    );

    // The sampler fills its spare slots with the lanes that it drops, so those are zeroed.
    logic [1:0] accept;
    assign accept = {req_i.wdr_b[i][16], req_i.wdr_b[i][0]} & {2{ctrl_i.keep}};
    assign pqc_o.accept[i] = accept;
    assign pqc_o.candidates[i] =
        {req_i.wdr_a[i][27:16], req_i.wdr_a[i][11:0]} & otbn_pqc_lanes_pkg::half_mask(accept);
  end
  assign pqc_o.keep = ctrl_i.keep;

  always_comb begin
    rsp_o       = '0;
    rsp_o.stall = (|ctrl_i.put && !inputs_free) || (|ctrl_i.get && !complete);
    if (req_i.read.sec_join_mask) rsp_o.gpr_wdata = join_mask_q;
    rsp_o.insn_errs.mai_software_error =
        (|ctrl_i.put && mai_i.busy) || (ctrl_i.put[1] && open[1]) || (|ctrl_i.get && !open[0]) ||
        (req_i.write.sec_join_mask && open[0]);
    rsp_o.reg_intg_err = lane_err;
    rsp_o.state_err    = sequencer_err || mask_err;
  end

  logic unused;
  assign unused = ^{req_i, step_i, urnd_i};

endmodule
