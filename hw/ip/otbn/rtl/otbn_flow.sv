// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Control flow: the program counter, branches, jumps and loops.

module otbn_flow
  import otbn_pkg::*;
  import otbn_ctrl_pkg::*;
#(
  parameter bit PqcEn = 1'b1
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  logic        clear_i,  // between runs
  input  logic [2:0]  wipe_addr_i,
  input  logic        valid_i,
  input  flow_e       flow_i,
  input  logic [31:0] imm_i,
  input  step_t       loopi_count_i,
  input  logic        commit_i,

  input  logic [31:0] gpr_a_i,
  input  logic [1:0]  gpr_missing_i,
  input  logic [31:0] sum_i,
  input  logic        equal_i,
  input  logic        less_i,
  output logic [31:0] link_o,

  // Fetch's own addresses: of the instruction in the execute stage, and of the word on its way.
  input  pc_t insn_pc_i,
  input  pc_t ahead_pc_i,
  output pc_t fetch_next_o,  // the word to ask for when that instruction retires

  output logic bad_insn_addr_o,
  output logic loop_err_o,
  output logic state_err_o
);

  pc_t pc_q, pc_d;
  logic [ImemIndexWidth:0] following;
  assign following = {1'b0, pc_q} + 1'b1;
  assign link_o    = 32'({following, 2'b00});

  logic taken;
  always_comb begin
    unique case (flow_i)
      FlowBeq:           taken = equal_i;
      FlowBne:           taken = !equal_i;
      FlowBltu:          taken = PqcEn && less_i;
      FlowBgeu:          taken = PqcEn && !less_i;
      FlowJal, FlowJalr: taken = 1'b1;
      default:           taken = 1'b0;
    endcase
  end

  logic [31:0] target;
  logic bad_target;
  assign target     = flow_i == FlowJalr ? sum_i : 32'({pc_q, 2'b00}) + imm_i;
  assign bad_target = target >= ImemSizeByte || target[1:0] != '0;

  logic [31:0] loop_count;
  logic enters_loop, at_loop_end, repeats, ahead_repeats, loops_full, loop_state_err;
  pc_t loop_start, ahead_start;
  assign enters_loop = flow_i inside {FlowLoop, FlowLoopi};
  assign loop_count  = flow_i == FlowLoopi ? 32'(loopi_count_i) : gpr_a_i;

  otbn_loop_stack u_loops (
    .clk_i,
    .rst_ni,
    .valid_i,
    .pc_i             (pc_q),
    .enter_i          (enters_loop),
    .count_i          (loop_count),
    .length_i         (imm_i[12:0]),
    .commit_i,
    .at_end_o         (at_loop_end),
    .repeats_o        (repeats),
    .start_o          (loop_start),
    .full_o           (loops_full),
    .ahead_pc_i,
    .ahead_repeats_o  (ahead_repeats),
    .ahead_start_o    (ahead_start),
    .clear_i,
    .wipe_addr_i,
    .state_err_o      (loop_state_err)
  );

  assign pc_d = taken ? target[2+:ImemIndexWidth] : repeats ? loop_start : pc_t'(following);

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) pc_q <= '0;
    else if (clear_i) pc_q <= '0;
    else if (commit_i) pc_q <= pc_d;
  end

  assign fetch_next_o = redirects(flow_i) ? pc_d : ahead_repeats ? ahead_start : ahead_pc_i + 1'b1;

  // A value that could not be popped from x1 decides nothing.
  logic falls_off;
  assign falls_off = following[ImemIndexWidth] && !taken && !repeats && flow_i != FlowEcall;
  assign bad_insn_addr_o = !(redirects(flow_i) && |gpr_missing_i) &&
                           (taken ? bad_target : falls_off);
  assign loop_err_o = (at_loop_end && (enters_loop || redirects(flow_i))) ||
                      (enters_loop && (loops_full || (loop_count == '0 && !gpr_missing_i[0])));

  // SEC_CM: PC.CTRL_FLOW.REDUN
  assign state_err_o = loop_state_err || (valid_i && insn_pc_i != pc_q);

endmodule
