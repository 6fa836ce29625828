// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The masking accelerator (MAI): the unit that adds vectors in shares, and converts them between
// XOR shares and shares modulo q. It works in the background, on one 32-bit lane a cycle.
//
//     mai_in0_s0/1, mai_in1_s0/1 --> one lane --> otbn_mai_lane --> mai_res_s0/1
//     mai_ctrl --> otbn_mai_sequencer ---^-------------^----------------^

`include "prim_assert.sv"

module otbn_mai
  import otbn_pkg::*;
  import otbn_unit_pkg::*;
  import otbn_mai_pkg::*;
#(
  parameter bit SecFixMaiOpSeq = 1'b0
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  unit_req_t  req_i,
  input  unit_step_t step_i,
  output unit_rsp_t  rsp_o,

  input  logic [31:0]          q_i,
  input  otbn_urnd_pkg::urnd_t urnd_i,
  output logic                 urnd_needed_o,

  input  mai_guest_ctrl_t guest_ctrl_i,
  input  mai_guest_data_t guest_data_i,
  input  mai_guest_step_t guest_step_i,
  output mai_view_t       view_o
);

  localparam int Lanes = BaseWordsPerWLEN;

  // The registers, in the order of these vectors: two shares of each input, and of the result.
  localparam int Inputs = 4;
  localparam int Wsrs = Inputs + 2;

  function automatic logic [Wsrs-1:0] own(otbn_insn_pkg::unit_regs_t regs);
    logic unused_regs = ^regs;
    return {regs.mai_res_s1, regs.mai_res_s0, regs.mai_in1_s1, regs.mai_in1_s0,
            regs.mai_in0_s1, regs.mai_in0_s0};
  endfunction

  logic [Wsrs-1:0] reads, writes, wipes;
  assign reads  = own(req_i.read) | {guest_ctrl_i.read_result, Inputs'(0)};
  assign writes = own(req_i.write);
  assign wipes  = own(req_i.wipe_wsr);

  // Control.

  struct packed {
    logic [25:0] reserved;
    logic [4:0]  op;
    logic        start;
  } command;

  logic [4:0] op_d, op_q;
  logic [Lanes-1:0] take, give;
  mai_route_t route;
  logic busy, input_ready, commands, starts, unknown_op, tick, skip, op_err, sequencer_err;

  assign command     = csr_written(req_i.csr_set, req_i.gpr_a, 32'({op_q, 1'b0}));
  assign commands    = req_i.write.mai_ctrl && step_i.go;
  assign starts      = commands && command.start;
  assign unknown_op  = !(command.op inside {MaiAdd, MaiAddMod, MaiA2b, MaiB2a});
  assign op_d        = req_i.wiping ? MaiAdd : commands ? command.op : op_q;
  assign input_ready = take == '0 && !guest_ctrl_i.busy;
  assign tick        = busy && !step_i.freeze;

  // SEC_CM: MAI.CTRL.REDUN
  otbn_dup_flop #(
    .Width     ($bits(op_q)),
    .ResetValue(MaiAdd)
  ) u_op (
    .clk_i,
    .rst_ni,
    .d_i  (op_d),
    .q_o  (op_q),
    .err_o(op_err)
  );

  otbn_mai_sequencer #(
    .SecFixMaiOpSeq(SecFixMaiOpSeq)
  ) u_sequencer (
    .clk_i,
    .rst_ni,
    .start_i      (starts),
    .op_i         (mai_op_e'(busy ? op_q : command.op)),
    .step_i       (tick && !skip),
    .abort_i      (req_i.wiping),
    .redraw_i     (req_i.wipe),
    .random_lane_i(urnd_i.first_lane),
    .busy_o       (busy),
    .take_o       (take),
    .give_o       (give),
    .route_o      (route),
    .err_o        (sequencer_err)
  );

  assign urnd_needed_o = starts || busy;

  // Data.

  wide_intg_t rdata[Wsrs];
  logic [Inputs-1:0][31:0] operands, own_operands;
  logic [1:0][32:0] sum;
  logic [1:0][31:0] first_sum;
  logic [Inputs-1:0] bad_d, bad_q;
  logic [1:0][31:0] result;
  logic bad_err, bad_ring;

  for (genvar r = 0; r < Wsrs; r++) begin : gen_wsrs
    wide_intg_t value, update_data;
    logic [Lanes-1:0] update;

    if (r >= Inputs) begin : gen_from_ring
      word_intg_t word;
      otbn_intg_enc #(1) u_enc (.data_i(result[r%2]), .data_o(word));
      assign update      = (tick ? give : '0) | guest_step_i.give;
      assign update_data = {Lanes{word}};
    end else begin : gen_from_guest
      assign update = {Lanes{guest_step_i.put[r%2]}};
      prim_blanker #(ExtWLEN) u_put (
        .in_i(r < 2 ? req_i.wdr_a : req_i.wdr_b), .en_i(update[0]), .out_o(update_data)
      );
    end

    // SEC_CM: MAI.DATA_REG.INTEGRITY
    // SEC_CM: MAI.DATA_REG.SEC_WIPE
    otbn_wsr u_wsr (
      .clk_i,
      .write_i      ((writes[r] && step_i.go) || wipes[r]),
      .wdata_i      (req_i.wdr_a),
      .update_i     (update),
      .update_data_i(update_data),
      .read_i       (reads[r]),
      .rdata_o      (rdata[r]),
      .value_o      (value)
    );

    if (r < Inputs) begin : gen_input
      logic [Lanes-1:0] select;
      word_intg_t lanes[Lanes], lane;

      // The conversions have no second input.
      assign select = guest_ctrl_i.take | (r < 2 || route.take_add ? take : '0);
      for (genvar i = 0; i < Lanes; i++) begin : gen_lanes
        assign lanes[i] = value[i];
      end

      prim_onehot_mux #(
        .Width (BaseIntgWidth),
        .Inputs(Lanes)
      ) u_lane_mux (
        .clk_i, .rst_ni, .in_i(lanes), .sel_i(select), .out_o(lane)
      );

      logic bad_lane;
      otbn_intg_check #(1) u_check (.data_i(lane), .err_o(bad_lane));

      assign operands[r] = lane[31:0];
      assign bad_d[r]    = |select && bad_lane;
    end else begin : gen_result
      logic unused_value;
      assign unused_value = ^value;
    end
  end

  // Each share's verdict is stored before it meets the other's.
  otbn_dup_flop #(
    .Width(Inputs)
  ) u_bad (
    .clk_i,
    .rst_ni,
    .d_i  (bad_d),
    .q_o  (bad_q),
    .err_o(bad_err)
  );

  prim_blanker #(32 * Inputs) u_own (
    .in_i(operands), .en_i(!guest_ctrl_i.busy), .out_o(own_operands)
  );

  otbn_mai_lane u_lane (
    .clk_i,
    .route_i           (route),
    .tick_i            (tick),
    .flush_i           (req_i.wiping),
    .skip_o            (skip),
    .a_i               (own_operands[1:0]),
    .b_i               (own_operands[3:2]),
    .q_i,
    .masks_i           (urnd_i.masks),
    .gadgets_i         (urnd_i.gadgets),
    .result_o          (result),
    .intg_err_o        (bad_ring),
    .guest_i           (guest_data_i),
    .guest_advance_i   (guest_step_i.advance),
    .guest_no_carries_i(guest_ctrl_i.no_carries),
    .sum_o             (sum),
    .first_sum_o       (first_sum)
  );

  assign view_o = '{busy: busy, a: operands[1:0], b: operands[3:2], sum: sum, first_sum: first_sum};

  // As in OpenTitan's RTL, starting an unknown operation is fatal too.
  logic bad_start;
  assign bad_start = req_i.write.mai_ctrl && command.start && unknown_op;

  always_comb begin
    rsp_o = '0;
    if (req_i.read.mai_ctrl) rsp_o.gpr_wdata |= 32'({op_q, 1'b0});
    if (req_i.read.mai_status) rsp_o.gpr_wdata |= 32'({input_ready, busy || guest_ctrl_i.busy});
    rsp_o.wsr_valid = |reads;
    for (int r = 0; r < Wsrs; r++) rsp_o.wsr_rdata |= rdata[r];

    rsp_o.insn_errs.mai_software_error = bad_start || (|writes[Inputs-1:0] && !input_ready) ||
        (req_i.write.mai_ctrl && (busy || guest_ctrl_i.busy || command.reserved != '0));
    rsp_o.insn_errs.reg_intg_violation = bad_start;
    rsp_o.reg_intg_err = |bad_q || bad_ring;
    rsp_o.state_err    = op_err || sequencer_err || bad_err;
  end

  logic unused;
  assign unused = ^{req_i, step_i};

  `ASSERT(StartsOnlyWhenIdle_A, starts |-> !busy && !unknown_op)
  `ASSERT(OneUserOfTheRing_A, !(busy && guest_ctrl_i.busy))
  `ASSERT(IdleRoutesNothing_A, !busy |-> {route, take, give} == '0)

endmodule
