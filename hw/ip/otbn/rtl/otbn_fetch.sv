// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Instruction fetch and decode.
//
//   imem_addr_o --> IMEM --> first decoder --> ctrl_q --------------------> the execute stage
//                        `-------------------> insn_q --> second decoder --> compared with ctrl_q
//
// While an instruction executes, the next one arrives from IMEM and the one after that is asked
// for. A stall asks again for the word that is arriving, so nothing has to be buffered.

module otbn_fetch
  import otbn_pkg::*;
  import otbn_ctrl_pkg::*;
#(
  parameter otbn_insn_pkg::units_t Units = otbn_insn_pkg::ExtendedUnits
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  logic advance_i,  // the execute stage takes the arriving word
  input  logic flush_i,    // empty the execute stage and go back to address 0
  input  pc_t  fetch_next_i,

  output pc_t        imem_addr_o,
  input  word_intg_t imem_rdata_i,

  output pc_t        ahead_pc_o,
  output pc_t        insn_pc_o,
  output insn_ctrl_t ctrl_o,
  output insn_ctrl_t ctrl_next_o,  // what ctrl_o is in the next cycle

  output logic intg_err_o,
  output logic state_err_o
);

  insn_ctrl_t arriving, ctrl_d, ctrl_q, ctrl_again;
  word_intg_t insn_q;
  pc_t        ahead_pc_q, insn_pc_q;

  otbn_decoder #(
    .Units(Units)
  ) u_first_decoder (
    .insn_i(imem_rdata_i[31:0]),
    .ctrl_o(arriving)
  );

  // SEC_CM: CTRL_FLOW.SCA
  // A branch is followed by a bubble whether or not it is taken.
  always_comb begin
    ctrl_d = ctrl_q;
    if (advance_i) ctrl_d = redirects(ctrl_q.flow) ? '0 : arriving;
    if (flush_i) ctrl_d = '0;
  end

  assign imem_addr_o = advance_i ? fetch_next_i : ahead_pc_q;

  prim_flop #($bits(insn_ctrl_t)) u_ctrl (.clk_i, .rst_ni, .d_i(ctrl_d), .q_o(ctrl_q));

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) ahead_pc_q <= '0;
    else ahead_pc_q <= flush_i ? '0 : imem_addr_o;
  end

  always_ff @(posedge clk_i) begin
    if (advance_i) begin
      insn_q    <= imem_rdata_i;
      insn_pc_q <= ahead_pc_q;
    end
  end

  // SEC_CM: INSTRUCTION.MEM.INTEGRITY
  assign intg_err_o = ctrl_q.valid && !intg_ok(insn_q);

  // SEC_CM: CTRL.REDUN
  otbn_decoder #(
    .Units(Units)
  ) u_second_decoder (
    .insn_i(insn_q[31:0]),
    .ctrl_o(ctrl_again)
  );

  assign state_err_o = ctrl_q != (ctrl_q.valid ? ctrl_again : '0);

  assign ahead_pc_o  = ahead_pc_q;
  assign insn_pc_o   = insn_pc_q;
  assign ctrl_o      = ctrl_q;
  assign ctrl_next_o = ctrl_d;

endmodule
