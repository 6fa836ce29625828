// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The units that are attached to the core, each through the interface of otbn_unit_pkg. Beside it,
// a unit has ports only for what it alone needs.

module otbn_units
  import otbn_pkg::*;
  import otbn_insn_pkg::*;
  import otbn_ctrl_pkg::*;
  import otbn_unit_pkg::*;
#(
  parameter units_t Units = ExtendedUnits
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  units_ctrl_t      ctrl_i,
  input  wipe_t            wipe_i,
  input  wide_intg_t       wdr_a_i,
  input  wide_t            wdr_b_i,
  input  logic [1:0][31:0] gpr_i,
  input  unit_step_t       step_i,
  output unit_rsp_t        rsp_o,

  input  wide_intg_t                 dmem_rdata_i,
  output otbn_pqc_pkg::pqc_mul_req_t mul_req_o,
  input  otbn_pqc_pkg::pqc_mul_rsp_t mul_rsp_i
);

  unit_req_t req;
  assign req = '{
      read: ctrl_i.read,
      write: ctrl_i.write,
      csr_set: ctrl_i.csr_set,
      wdr_a: wdr_a_i,
      wdr_b: wdr_b_i,
      gpr_a: gpr_i[0],
      gpr_b: gpr_i[1],
      wiping: wipe_i.active,
      wipe: wipe_i.rest,
      wipe_wsr: wipe_i.wsr
  };

  unit_rsp_t pqc_rsp;

  if (Units.pqc) begin : gen_pqc
    unit_req_t pqc_req;
    otbn_unit_port u_port (.selected_i(ctrl_i.selected.pqc), .req_i(req), .req_o(pqc_req));

    otbn_pqc #(
      .KeccakRoundsPerCycle(KeccakRoundsPerCycle)
    ) u_pqc (
      .clk_i, .rst_ni, .step_i, .dmem_rdata_i, .mul_req_o, .mul_rsp_i,
      .ctrl_i(ctrl_i.pqc),
      .req_i (pqc_req),
      .rsp_o (pqc_rsp)
    );
  end else begin : gen_no_pqc
    logic unused_pqc;
    assign unused_pqc = ^{req, step_i, dmem_rdata_i, mul_rsp_i};
    assign pqc_rsp    = '0;
    assign mul_req_o  = '0;
  end

  unit_rsp_t merged;
  assign merged = pqc_rsp;

  // The verdict on a WSR's check bits is stored before it meets those on other values, of which one
  // may be this one's other share.
  logic [BaseWordsPerWLEN-1:0] bad_words;
  logic bad_wsr, bad_wsr_err;

  otbn_wide_intg_check u_wsr_check (
    .data_i(merged.wsr_rdata),
    .err_o (bad_words)
  );

  otbn_dup_flop u_bad_wsr (
    .clk_i,
    .rst_ni,
    .d_i  (merged.wsr_valid && |bad_words),
    .q_o  (bad_wsr),
    .err_o(bad_wsr_err)
  );

  always_comb begin
    rsp_o = merged;
    rsp_o.wdr_wdata |= strip_intg(merged.wsr_rdata);
    rsp_o.reg_intg_err |= bad_wsr;
    rsp_o.state_err |= bad_wsr_err;
  end

  logic unused_ctrl;
  assign unused_ctrl = ^{ctrl_i, wipe_i};

endmodule
