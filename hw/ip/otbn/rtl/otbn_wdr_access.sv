// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Schedules the ports of the wide register file: registers that are named by a GPR, writes that
// come a cycle late, the interlock that those need, and the wipe.
//
// A late write is a load's or a unit's. It owns its bank's write port, and nothing is
// forwarded, so the next instruction waits if it reads that register or needs that port at once.
// The wait depends on register numbers alone.

`include "prim_assert.sv"

module otbn_wdr_access
  import otbn_pkg::*;
  import otbn_ctrl_pkg::*;
#(
  parameter bit PqcEn    = 1'b1,
  parameter bit MaskedEn = 1'b0
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  wdr_ctrl_t        ctrl_i,
  input  wdr_ctrl_t        ctrl_next_i,
  input  logic [1:0][31:0] gpr_i,
  input  logic [1:0]       gpr_missing_i,
  input  logic             second_cycle_i,
  input  logic             go_i,
  input  logic             commit_i,
  input  wipe_t            wipe_i,
  input  wipe_t            wipe_next_i,
  output logic             interlock_o,
  output logic             port_wait_next_o,  // the next cycle's write must wait for its bank
  output logic             bad_index_o,

  input  wide_t       result_i,
  input  logic [3:0]  quarters_i,  // the quarters of result_i that are due in this cycle
  input  wide_t [1:0] late_i,
  input  wide_intg_t  dmem_rdata_i,

  output reg_ref_t   [1:0] read_next_o,
  output reg_ref_t   [1:0] read_o,
  output reg_ref_t   [1:0] write_next_o,
  output wdr_write_t [1:0] write_o,
  output logic       [1:0] clear_o,
  output wide_intg_t [1:0] wdata_o,

  output logic state_err_o
);

  logic a_indirect;
  reg_ref_t a_by_gpr, d;
  assign a_indirect = ctrl_i.a_from_gpr_a || ctrl_i.a_from_gpr_b;
  assign a_by_gpr   = use_reg(ctrl_i.a_from_gpr_a ? gpr_i[0][4:0] : gpr_i[1][4:0]);
  assign d          = ctrl_i.d_from_gpr_b ? use_reg(gpr_i[1][4:0]) : ctrl_i.d;

  assign bad_index_o =
      (ctrl_i.a_from_gpr_a && !gpr_missing_i[0] && gpr_i[0] >= NumWdr) ||
      ((ctrl_i.a_from_gpr_b || ctrl_i.d_from_gpr_b) && !gpr_missing_i[1] && gpr_i[1] >= NumWdr);

  always_comb begin
    read_next_o = {ctrl_next_i.b, ctrl_next_i.a};
    if (a_indirect && go_i && !second_cycle_i) read_next_o[0] = a_by_gpr;
    if (wipe_next_i.rest) read_next_o[0] = use_reg(wipe_next_i.addr);
  end

  always_comb begin
    read_o = {ctrl_i.b, ctrl_i.a};
    if (a_indirect && second_cycle_i) read_o[0] = a_by_gpr;
    if (wipe_i.rest) read_o[0] = use_reg(wipe_i.addr);
  end

  typedef struct packed {
    logic           load;
    reg_ref_t [1:0] bank;
  } pending_t;

  pending_t pending_d, pending_q;

  always_comb begin
    pending_d = '0;
    if (ctrl_i.load ? go_i && !second_cycle_i : PqcEn && ctrl_i.late && commit_i) begin
      pending_d.load                   = ctrl_i.load;
      pending_d.bank[wdr_bank(d.addr)] = d;
      if (PqcEn && ctrl_i.butterfly) pending_d.bank[!wdr_bank(d.addr)] = ctrl_i.b;
    end
  end

  otbn_dup_flop #(
    .Width($bits(pending_t))
  ) u_pending (
    .clk_i,
    .rst_ni,
    .d_i  (pending_d),
    .q_o  (pending_q),
    .err_o(state_err_o)
  );

  reg_ref_t prompt;  // the register that is written in this cycle from result_i
  reg_ref_t prompt_next;
  logic [1:0] conflict, clears;

  always_comb begin
    prompt = ctrl_i.load || ctrl_i.late ? '0 : d;
    if (wipe_i.files) prompt = use_reg(wipe_i.addr);
  end

  always_comb begin
    prompt_next = ctrl_next_i.load || ctrl_next_i.late ? '0 : ctrl_next_i.d;
    if (ctrl_i.d_from_gpr_b && !ctrl_i.load && go_i && !second_cycle_i) prompt_next = d;
    if (wipe_next_i.files) prompt_next = use_reg(wipe_next_i.addr);
  end

  // With no result, each bank's data is zero.
  assign clears  = MaskedEn ? {ctrl_i.clear_high, ctrl_i.clear_low} : '0;
  assign clear_o = clears & {2{go_i}};

  for (genvar bank = 0; bank < 2; bank++) begin : gen_banks
    reg_ref_t pending;
    logic wanted, due;
    assign pending = pending_q.bank[bank];
    assign wanted  = prompt.en && wdr_bank(prompt.addr) == 1'(bank);
    assign due     = wipe_i.files || (go_i && (second_cycle_i || !ctrl_i.d_from_gpr_b));

    assign conflict[bank] = pending.en &&
        (pending == ctrl_i.a || pending == ctrl_i.b || (wanted && !ctrl_i.d_from_gpr_b) || |clears);

    assign write_next_o[bank] = pending_d.bank[bank].en ? pending_d.bank[bank] :
                                wdr_bank(prompt_next.addr) == 1'(bank) ? prompt_next : '0;

    assign write_o[bank].addr     = pending.en ? pending.addr : prompt.addr;
    assign write_o[bank].quarters = pending.en ? '1 : wanted && due ? quarters_i : '0;

    // Without the extension, only one register is written at a time and the banks share a row.
    if (PqcEn || bank == 0) begin : gen_row
      wide_t      data;
      wide_intg_t row;
      assign data = !PqcEn ? result_i : late_i[bank] | (wanted && !pending.en ? result_i : '0);

      otbn_wide_intg_enc u_enc (
        .data_i(data),
        .data_o(row)
      );

      assign wdata_o[bank] = pending_q.load && (pending.en || !PqcEn) ? dmem_rdata_i : row;
    end else begin : gen_shared_row
      logic unused_late;
      assign unused_late   = ^late_i;
      assign wdata_o[bank] = pending_q.load ? dmem_rdata_i : gen_banks[0].gen_row.row;
    end

    `ASSERT(NoWriteIsLost_A, pending.en |-> !(wanted && due && quarters_i != '0))
    `ASSERT(NoStaleRead_A, pending.en && go_i |-> pending != read_o[0] && pending != read_o[1])
    `ASSERT(LateResultIsDue_A, late_i[bank] != '0 |-> pending.en && !pending_q.load)
  end

  assign interlock_o      = PqcEn && |conflict;
  assign port_wait_next_o = ctrl_next_i.d.en && !ctrl_next_i.late &&
                            pending_d.bank[wdr_bank(ctrl_next_i.d.addr)].en;

  logic unused;
  assign unused = ^{ctrl_next_i, wipe_i, wipe_next_i};

endmodule
