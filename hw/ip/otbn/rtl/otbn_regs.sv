// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The host's registers, the interrupt and the load checksum. docs/registers.md describes them.

module otbn_regs
  import otbn_host_pkg::*;
  import otbn_reg_pkg::*;
  import otbn_shell_pkg::*;
#(
  parameter bit PqcEn = 1'b1
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  host_req_t          req_i,
  input  logic [NumMems-1:0] mem_open_i,
  input  logic [NumMems-1:0] mem_wipe_i,
  output logic [31:0]        rdata_o,

  input  status_e     status_i,
  input  logic        done_i,      // raises the interrupt
  input  logic        run_ends_i,  // loads ERR_BITS
  input  err_bits_t   err_bits_i,
  input  logic [7:0]  fatal_cause_i,
  input  logic [31:0] insn_cnt_i,

  output logic                 cmd_valid_o,
  output cmd_e                 cmd_o,
  output ctrl_t                ctrl_o,
  output logic                 insn_cnt_clear_o,
  output logic [NumAlerts-1:0] alert_test_o,
  output logic                 intr_done_o,
  output logic                 fault_o
);

  reg_e               selected;
  logic [NumRegs-1:0] written;
  logic [31:0]        wdata;
  logic               stopped;

  assign selected = reg_e'(req_i.index[$bits(reg_e)-1:0]);
  assign written  = NumRegs'(req_i.regs && req_i.write) << selected;
  assign wdata    = req_i.wdata[31:0];
  assign stopped  = status_i inside {StatusIdle, StatusLocked};

  assign cmd_valid_o      = written[RegCmd];
  assign cmd_o            = cmd_e'(wdata[$bits(cmd_e)-1:0]);
  assign insn_cnt_clear_o = written[RegInsnCnt] && stopped;
  assign alert_test_o     = written[RegAlertTest] ? wdata[NumAlerts-1:0] : '0;

  logic      intr_state_d, intr_state_q, intr_enable_d, intr_enable_q;
  logic      intr_event, unused_intr_state_d;
  ctrl_t     ctrl_d;
  err_bits_t err_bits_d, err_bits_q;

  prim_intr_hw u_intr (
    .clk_i,
    .rst_ni,
    .event_intr_i          (done_i),
    .reg2hw_intr_enable_q_i(intr_enable_q),
    .reg2hw_intr_test_q_i  (wdata[0]),
    .reg2hw_intr_test_qe_i (written[RegIntrTest]),
    .reg2hw_intr_state_q_i (intr_state_q),
    .hw2reg_intr_state_de_o(intr_event),
    .hw2reg_intr_state_d_o (unused_intr_state_d),
    .intr_o                (intr_done_o)
  );

  always_comb begin
    ctrl_d = ctrl_o;
    if (written[RegCtrl] && status_i == StatusIdle) ctrl_d = wdata;
    {ctrl_d.reserved_8, ctrl_d.reserved_3} = '0;
    if (!PqcEn || ctrl_d.kept != KeptYes || mem_wipe_i != '0) ctrl_d.kept = KeptNo;
  end

  // An event wins over a clear in the same cycle, so that none is lost.
  assign intr_state_d  = intr_event || (intr_state_q && !(written[RegIntrState] && wdata[0]));
  assign intr_enable_d = written[RegIntrEnable] ? wdata[0] : intr_enable_q;
  assign err_bits_d    = run_ends_i ? err_bits_i : written[RegErrBits] && stopped ? '0 : err_bits_q;

  // SEC_CM: HOST.CTRL.REDUN
  otbn_dup_flop #(
    .Width(2 + $bits(ctrl_t) + $bits(err_bits_t))
  ) u_state (
    .clk_i,
    .rst_ni,
    .d_i  ({intr_state_d, intr_enable_d, ctrl_d, err_bits_d}),
    .q_o  ({intr_state_q, intr_enable_q, ctrl_o, err_bits_q}),
    .err_o(fault_o)
  );

  // SEC_CM: WRITE.MEM.INTEGRITY
  logic        mem_written;
  logic [31:0] checksum;
  assign mem_written = req_i.write && |(req_i.mem & mem_open_i);

  otbn_load_checksum u_checksum (
    .clk_i,
    .rst_ni,
    .set_i     (written[RegLoadChecksum]),
    .value_i   (wdata),
    .add_i     (mem_written),
    .record_i  ({req_i.mem[Imem], 15'(req_i.index), wdata}),
    .checksum_o(checksum)
  );

  always_comb begin
    unique case (selected)
      RegIntrState:       rdata_o = 32'(intr_state_q);
      RegIntrEnable:      rdata_o = 32'(intr_enable_q);
      RegCtrl:            rdata_o = ctrl_o;
      RegStatus:          rdata_o = 32'(status_i);
      RegErrBits:         rdata_o = err_bits_q;
      RegFatalAlertCause: rdata_o = 32'(fatal_cause_i);
      // SEC_CM: CTRL_FLOW.COUNT
      RegInsnCnt:         rdata_o = status_i == StatusLocked ? '0 : insn_cnt_i;
      RegLoadChecksum:    rdata_o = checksum;
      default:            rdata_o = '0;
    endcase
  end

  logic unused_bits;
  assign unused_bits = ^{req_i.wdata[$bits(word_intg_t)-1:32], written};

endmodule
