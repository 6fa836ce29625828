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
  input  wide_t [1:0] late_i,      // for d, and for a butterfly's b
  input  wide_intg_t  dmem_rdata_i,

  // The result is this stored WSR. Its new check bits must be those that it has.
  input  logic       wsr_valid_i,
  input  wide_intg_t wsr_i,
  output logic       bad_wsr_o,

  output reg_ref_t   [1:0] read_next_o,
  output reg_ref_t   [1:0] read_o,
  output reg_ref_t   [1:0] write_next_o,
  output wdr_write_t [1:0] write_o,
  output logic       [1:0] clear_o,
  output wdr_t       [1:0] wdata_o,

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
    logic           butterfly;
    logic [1:0]     late_d;  // the bank that takes a unit's result for d
    reg_ref_t [1:0] bank;
  } pending_t;

  pending_t pending_d, pending_q;

  always_comb begin
    pending_d = '0;
    if (ctrl_i.load ? go_i && !second_cycle_i : PqcEn && ctrl_i.late && commit_i) begin
      pending_d.load                   = ctrl_i.load;
      pending_d.bank[wdr_bank(d.addr)] = d;
      if (PqcEn) begin
        pending_d.butterfly                = ctrl_i.butterfly;
        pending_d.late_d[wdr_bank(d.addr)] = !ctrl_i.load;
        if (ctrl_i.butterfly) pending_d.bank[!wdr_bank(d.addr)] = ctrl_i.b;
      end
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

  // A butterfly has both banks, so no prompt result is written beside it, and its second result can
  // take that one's encoder.
  wdr_t prompt_row, late_row, loaded_row, wsr_row;
  assign loaded_row = to_wdr(dmem_rdata_i);
  assign wsr_row    = to_wdr(wsr_i);

  otbn_wdr_enc u_prompt_enc (
    .data_i(!PqcEn ? result_i : (pending_q.butterfly ? '0 : result_i) | late_i[1]),
    .wdr_o (prompt_row)
  );
  otbn_wdr_enc u_late_enc (.data_i(late_i[0]), .wdr_o(late_row));

  logic [3:0] bad_quarters;
  for (genvar q = 0; q < 4; q++) begin : gen_quarters
    assign bad_quarters[q] = prompt_row[q].checks != wsr_row[q].checks;
  end
  assign bad_wsr_o = wsr_valid_i && !pending_q.butterfly && |bad_quarters;

  // A clear has no result, so it writes zero.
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

    if (PqcEn) begin : gen_own_row
      logic [$bits(wdr_t)-1:0] rows[3];
      logic takes_prompt;
      assign rows = '{prompt_row, late_row, loaded_row};
      assign takes_prompt =
          pending.en ? pending_q.butterfly && !pending_q.late_d[bank] : wanted || |clears;

      otbn_wide_mux #(
        .Width ($bits(wdr_t)),
        .Inputs(3)
      ) u_mux (
        .in_i (rows),
        .sel_i({pending_q.load && pending.en, pending_q.late_d[bank], takes_prompt}),
        .out_o(wdata_o[bank])
      );
    end else begin : gen_shared_row
      // Without the extension, only one register is written at a time.
      assign wdata_o[bank] = pending_q.load ? loaded_row : prompt_row;
    end

    `ASSERT(NoWriteIsLost_A, pending.en |-> !(wanted && due && quarters_i != '0))
    `ASSERT(NoStaleRead_A, pending.en && go_i |-> pending != read_o[0] && pending != read_o[1])
  end

  `ASSERT(LateResultIsDue_A, late_i[0] != '0 |-> pending_q.late_d != '0)
  `ASSERT(SecondResultIsDue_A, late_i[1] != '0 |-> pending_q.butterfly)

  assign interlock_o      = PqcEn && |conflict;
  assign port_wait_next_o = ctrl_next_i.d.en && !ctrl_next_i.late &&
                            pending_d.bank[wdr_bank(ctrl_next_i.d.addr)].en;

  logic unused;
  assign unused = ^{ctrl_next_i, wipe_i, wipe_next_i, wsr_row, late_row, pending_q};

endmodule
