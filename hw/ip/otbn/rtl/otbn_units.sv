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
  import otbn_urnd_pkg::*;
  import otbn_mai_pkg::*;
#(
  parameter units_t Units          = ExtendedUnits,
  parameter bit     Fpga           = 1'b0,
  parameter bit     FeatStubMai    = 1'b0,
  parameter bit     SecFixMaiOpSeq = 1'b0
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  units_ctrl_t      ctrl_i,
  input  wipe_t            wipe_i,
  input  wide_intg_t       wdr_a_i,
  input  wide_intg_t       wdr_b_i,
  input  logic [1:0][31:0] gpr_i,
  input  unit_step_t       step_i,
  output unit_rsp_t        rsp_o,

  // A unit that will use the next cycle's bits says so, and then they are fresh.
  input  urnd_t urnd_i,
  output logic  urnd_needed_o,

  input  logic          urnd_ctrl_enabled_i,
  input  logic          urnd_needed_i,  // by a unit or by the core
  input  urnd_view_t    urnd_view_i,
  output urnd_command_t urnd_command_o,

  input  logic [31:0] q_i,

  output kmac_pkg::app_req_t kmac_o,
  input  kmac_pkg::app_rsp_t kmac_i,

  input  wide_intg_t dmem_rdata_i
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

  unit_req_t urnd_req, mai_req, kmac_req;
  unit_rsp_t urnd_rsp, mai_rsp, kmac_rsp, pqc_rsp, sec_rsp, mk_rsp;
  logic mai_needs_urnd, sec_needs_urnd;

  // What the sec unit borrows.
  mai_guest_ctrl_t mai_guest_ctrl;
  mai_guest_data_t mai_guest_data;
  mai_guest_step_t mai_guest_step;
  mai_view_t mai_view;
  otbn_pqc_pkg::pqc_guest_t pqc_guest;

  otbn_unit_port u_urnd_port (.selected_i(ctrl_i.selected.urnd), .req_i(req), .req_o(urnd_req));

  otbn_urnd_ctrl u_urnd_ctrl (
    .clk_i, .rst_ni, .step_i,
    .req_i    (urnd_req),
    .rsp_o    (urnd_rsp),
    .enabled_i(urnd_ctrl_enabled_i),
    .needed_i (urnd_needed_i),
    .view_i   (urnd_view_i),
    .command_o(urnd_command_o)
  );

  otbn_unit_port u_mai_port (.selected_i(ctrl_i.selected.mai), .req_i(req), .req_o(mai_req));

  if (!FeatStubMai) begin : gen_mai
    otbn_mai #(
      .SecFixMaiOpSeq(SecFixMaiOpSeq)
    ) u_mai (
      .clk_i, .rst_ni, .step_i, .q_i, .urnd_i,
      .req_i        (mai_req),
      .rsp_o        (mai_rsp),
      .urnd_needed_o(mai_needs_urnd),
      .guest_ctrl_i (mai_guest_ctrl),
      .guest_data_i (mai_guest_data),
      .guest_step_i (mai_guest_step),
      .view_o       (mai_view)
    );
  end else begin : gen_stub_mai
    // Its registers read as zero, and refuse writes.
    units_t written;
    assign written = units_of(mai_req.write);
    assign {mai_needs_urnd, mai_view} = '0;

    always_comb begin
      mai_rsp = '0;
      mai_rsp.insn_errs.mai_software_error = written.mai && !mai_req.write.mai_status;
    end

    logic unused_mai;
    assign unused_mai = ^{written, mai_req, q_i, urnd_i, SecFixMaiOpSeq, mai_guest_ctrl,
                          mai_guest_data, mai_guest_step};
  end

  otbn_unit_port u_kmac_port (.selected_i(ctrl_i.selected.kmac), .req_i(req), .req_o(kmac_req));

  otbn_kmac_link u_kmac_link (
    .clk_i, .rst_ni, .step_i, .kmac_o, .kmac_i,
    .req_i(kmac_req),
    .rsp_o(kmac_rsp)
  );

  if (Units.pqc) begin : gen_pqc
    // It needs no port, as each of its parts has blankers of its own.
    otbn_pqc #(
      .KeccakRoundsPerCycle(KeccakRoundsPerCycle),
      .Fpga                (Fpga)
    ) u_pqc (
      .clk_i, .rst_ni, .step_i, .dmem_rdata_i,
      .ctrl_i (ctrl_i.pqc),
      .req_i  (req),
      .rsp_o  (pqc_rsp),
      .guest_i(pqc_guest)
    );
  end else begin : gen_no_pqc
    logic unused_pqc;
    assign unused_pqc = ^{dmem_rdata_i, pqc_guest, Fpga};
    assign pqc_rsp    = '0;
  end

  // SEC_CM: MASKED.DATA_REG.MASKING
  // SEC_CM: MASKED.DATA_REG.INTEGRITY
  // SEC_CM: MASKED.DATA_REG.SEC_WIPE
  // SEC_CM: MASKED.CTRL.REDUN
  if (Units.sec) begin : gen_masked
    unit_req_t sec_req, mk_req;
    otbn_unit_port u_sec_port (.selected_i(ctrl_i.selected.sec), .req_i(req), .req_o(sec_req));
    otbn_unit_port u_mk_port (.selected_i(ctrl_i.selected.mk), .req_i(req), .req_o(mk_req));

    otbn_sec u_sec (
      .clk_i, .rst_ni, .step_i, .urnd_i,
      .ctrl_i       (ctrl_i.sec),
      .req_i        (sec_req),
      .rsp_o        (sec_rsp),
      .urnd_needed_o(sec_needs_urnd),
      .mai_ctrl_o   (mai_guest_ctrl),
      .mai_data_o   (mai_guest_data),
      .mai_step_o   (mai_guest_step),
      .mai_i        (mai_view),
      .pqc_o        (pqc_guest)
    );

    otbn_mk u_mk (
      .clk_i, .rst_ni, .step_i,
      .ctrl_i(ctrl_i.mk),
      .req_i (mk_req),
      .rsp_o (mk_rsp),
      .urnd_i(bivium_t'(urnd_i))
    );

    if (FeatStubMai) begin : gen_no_adder
      $error("MaskedEn needs the masking accelerator, which FeatStubMai leaves out");
    end
  end else begin : gen_no_masked
    logic unused_masked;
    assign unused_masked = ^mai_view;
    assign {sec_rsp, mk_rsp, sec_needs_urnd} = '0;
    assign {mai_guest_ctrl, mai_guest_data, mai_guest_step, pqc_guest} = '0;
  end

  unit_rsp_t merged;
  assign merged        = urnd_rsp | mai_rsp | kmac_rsp | pqc_rsp | sec_rsp | mk_rsp;
  assign urnd_needed_o = mai_needs_urnd || sec_needs_urnd;

  always_comb begin
    rsp_o = merged;
    rsp_o.wdr_wdata |= strip_intg(merged.wsr_rdata);
  end

  logic unused_ctrl;
  assign unused_ctrl = ^{ctrl_i, wipe_i};

endmodule
