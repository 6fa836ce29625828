// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The general-purpose registers: x0 is zero, x1 is the call stack, and x2 to x31 are stored here.

module otbn_rf_base
  import otbn_pkg::*;
  import otbn_ctrl_pkg::*;
#(
  parameter bit Ram = 1'b0  // written so that an FPGA's tools make a RAM of them
) (
  input  logic clk_i,
  input  logic rst_ni,

  // Ports a and b. One that is not enabled reads zero.
  input  reg_ref_t   [1:0] read_i,
  output word_intg_t [1:0] rdata_o,
  output logic       [1:0] missing_o,  // the port reads x1, and the stack is empty

  input  reg_ref_t   write_i,
  input  word_intg_t wdata_i,
  input  logic       commit_i,  // the write, and the pop of a read of x1, take effect

  input  logic      wipe_i,  // write wdata_i to a register and to an entry of the stack
  input  reg_addr_t wipe_addr_i,

  output logic overflow_o,  // the write is to x1, and the stack is full
  output logic intg_err_o,
  output logic state_err_o
);

  localparam reg_addr_t StackReg = 5'd1;
  localparam int FirstPlainReg = 2;
  localparam int FirstStored = Ram ? 0 : FirstPlainReg;

  // SEC_CM: RF_BASE.DATA_REG_SW.INTEGRITY
  // SEC_CM: CALL_STACK.ADDR.INTEGRITY
  word_intg_t regs_q[FirstStored:NumGpr-1];
  word_intg_t stack_top;
  logic [1:0] reads_stack, bad_intg;
  logic push, pop, stack_empty, stack_full, stack_err;

  for (genvar port = 0; port < 2; port++) begin : gen_read
    assign reads_stack[port] = read_i[port] == use_reg(StackReg);
    assign missing_o[port]   = reads_stack[port] && stack_empty;

    word_intg_t plain;
    logic is_plain;
    assign is_plain = read_i[port].en && read_i[port].addr > StackReg;

    if (Ram) begin : gen_ram
      assign plain = is_plain ? regs_q[read_i[port].addr] : '0;
    end else begin : gen_flops
      logic [NumGpr-1:0] select;
      assign select = NumGpr'(read_i[port].en) << read_i[port].addr;
      otbn_wide_mux #(
        .Width (BaseIntgWidth),
        .Inputs(NumGpr - FirstPlainReg)
      ) u_mux (
        .in_i (regs_q),
        .sel_i((NumGpr - FirstPlainReg)'(select >> FirstPlainReg)),
        .out_o(plain)
      );
    end

    assign rdata_o[port] = plain | (reads_stack[port] ? stack_top : is_plain ? '0 : add_intg('0));
  end

  otbn_intg_check #(2) u_check (.data_i(rdata_o), .err_o(bad_intg));

  assign pop        = |reads_stack;
  assign push       = write_i == use_reg(StackReg);
  assign overflow_o = push && !pop && stack_full;

  otbn_stack #(
    .Width(BaseIntgWidth),
    .Depth(StackDepth)
  ) u_call_stack (
    .clk_i,
    .rst_ni,
    .push_i      (push),
    .pop_i       (pop),
    .commit_i,
    .data_i      (wdata_i),
    .top_o       (stack_top),
    .empty_o     (stack_empty),
    .full_o      (stack_full),
    .wipe_i,
    .wipe_index_i(wipe_addr_i[$clog2(StackDepth)-1:0]),
    .err_o       (stack_err)
  );

  // SEC_CM: RF_BASE.DATA_REG_SW.GLITCH_DETECT
  logic [NumGpr-1:0] write_select;
  logic writes, select_err, select_err_q, select_flop_err;
  reg_addr_t write_addr;
  assign writes     = wipe_i || (write_i.en && commit_i);
  assign write_addr = wipe_i ? wipe_addr_i : write_i.addr;

  otbn_write_select #(
    .AddrWidth($bits(reg_addr_t))
  ) u_write_select (
    .clk_i,
    .rst_ni,
    .en_i    (writes),
    .chosen_i(NumGpr'(1) << write_addr),
    .addr_i  (write_addr),
    .select_o(write_select),
    .err_o   (select_err)
  );

  // commit_i comes too late in the cycle for the check to go further.
  otbn_dup_flop u_select_err (
    .clk_i,
    .rst_ni,
    .d_i  (select_err),
    .q_o  (select_err_q),
    .err_o(select_flop_err)
  );

  logic unused_write_select;
  assign unused_write_select = ^write_select[FirstPlainReg-1:0];

  always_ff @(posedge clk_i) begin
    if (Ram) begin
      if (writes) regs_q[write_addr] <= wdata_i;
    end else begin
      for (int i = FirstPlainReg; i < NumGpr; i++) begin
        if (write_select[i]) regs_q[i] <= wdata_i;
      end
    end
  end

  assign intg_err_o  = |(bad_intg & ~missing_o);
  assign state_err_o = stack_err || select_err_q || select_flop_err;

endmodule
