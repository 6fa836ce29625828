// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The smallest system in which firmware can drive OTBN. For simulation only.
//
//            +------+ fetch  +-----+
//            |      |--------| RAM |
//   alarm -->| Ibex |     +--|     |
//    done -->|      | data|  +-----+   +---------+  key, faults
//            |      |-----+------------| control |--------------+
//            +------+     |            +---------+              v
//                         |  +-----------+  TL-UL  +-------------------------+
//                         +--| OTBN port |---------| OTBN, EDN, OTP, alerts  |
//                            +-----------+         +-------------------------+
//
// Ibex has the pipeline and multiplier that OpenTitan gives it, and no cache: every device
// answers in one cycle.

module soc
  import soc_pkg::*;
(
  input logic        clk_i,
  input logic        rst_ni,
  input logic [63:0] seed_i   // of the entropy model
);

  logic fetch_req, fetch_valid_q, fetch_error_q;
  logic [31:0] fetch_addr, fetch_data;

  bus_req_t req, ram_req, control_req, otbn_req;
  logic valid_q, from_ram_q, from_control_q, from_otbn_q, otbn_error;
  logic [31:0] ram_rdata, control_rdata, otbn_rdata;

  logic alarm, otbn_done;

  assign ram_req = route(req, RamBase, RamSize);
  assign control_req = route(req, ControlBase, ControlSize);
  assign otbn_req = route(req, OtbnBase, OtbnSize);

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      {fetch_valid_q, fetch_error_q, valid_q, from_ram_q, from_control_q, from_otbn_q} <= '0;
    end else begin
      fetch_valid_q <= fetch_req;
      fetch_error_q <= fetch_addr - RamBase >= RamSize;
      valid_q <= req.valid;
      from_ram_q <= ram_req.valid;
      from_control_q <= control_req.valid;
      from_otbn_q <= otbn_req.valid;
    end
  end

  // The system has no use for Ibex's check bits, cache, debug and alert outputs.
  /* verilator lint_off PINCONNECTEMPTY */
  ibex_top #(
    .RV32M          (ibex_pkg::RV32MSingleCycle),
    .BranchTargetALU(1'b1),
    .WritebackStage (1'b1)
  ) u_ibex (
    .clk_i,
    .rst_ni,
    .test_en_i  (1'b0),
    .scan_rst_ni(1'b1),
    .ram_cfg_i  ('0),
    .hart_id_i  ('0),
    .boot_addr_i(RamBase + StackSize),

    .instr_req_o       (fetch_req),
    .instr_gnt_i       (fetch_req),
    .instr_rvalid_i    (fetch_valid_q),
    .instr_addr_o      (fetch_addr),
    .instr_rdata_i     (fetch_data),
    .instr_rdata_intg_i('0),
    .instr_err_i       (fetch_error_q),

    .data_req_o       (req.valid),
    .data_gnt_i       (req.valid),
    .data_rvalid_i    (valid_q),
    .data_we_o        (req.write),
    .data_be_o        (req.mask),
    .data_addr_o      (req.addr),
    .data_wdata_o     (req.data),
    .data_wdata_intg_o(),
    .data_rdata_i     (from_ram_q ? ram_rdata : from_otbn_q ? otbn_rdata : control_rdata),
    .data_rdata_intg_i('0),
    .data_err_i       (from_otbn_q ? otbn_error : !from_ram_q && !from_control_q),

    .irq_software_i(1'b0),
    .irq_timer_i   (alarm),
    .irq_external_i(otbn_done),
    .irq_fast_i    ('0),
    .irq_nm_i      (1'b0),

    .scramble_key_valid_i(1'b0),
    .scramble_key_i      ('0),
    .scramble_nonce_i    ('0),
    .scramble_req_o      (),

    .debug_req_i           (1'b0),
    .crash_dump_o          (),
    .double_fault_seen_o   (),
    .fetch_enable_i        (ibex_pkg::IbexMuBiOn),
    .alert_minor_o         (),
    .alert_major_internal_o(),
    .alert_major_bus_o     (),
    .core_sleep_o          ()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  soc_ram u_ram (
    .clk_i,
    .fetch_addr_i(fetch_addr),
    .fetch_data_o(fetch_data),
    .req_i       (ram_req),
    .rdata_o     (ram_rdata)
  );

  logic otbn_clk, otbn_cycle, otbn_bad_read;
  logic [1:0] unused_alerts;
  logic [31:0] glitch;
  faults_t faults;
  keymgr_pkg::otbn_key_req_t key;
  prim_mubi_pkg::mubi4_t otbn_idle;
  tlul_pkg::tl_h2d_t tl_h2d;
  tlul_pkg::tl_d2h_t tl_d2h;

  soc_control u_control (
    .clk_i,
    .rst_ni,
    .req_i          (control_req),
    .rdata_o        (control_rdata),
    .alarm_o        (alarm),
    .ram_req_i      (ram_req),
    .otbn_cycle_i   (otbn_cycle),
    .otbn_bad_read_i(otbn_bad_read),
    .otbn_req_i     (otbn_req),
    .glitch_o       (glitch),
    .faults_o       (faults),
    .key_o          (key)
  );

  soc_otbn_port u_otbn_port (
    .clk_i,
    .rst_ni,
    .req_i     (otbn_req),
    .glitch_i  (glitch),
    .rdata_o   (otbn_rdata),
    .error_o   (otbn_error),
    .bad_read_o(otbn_bad_read),
    .wake_i    (faults.escalate),
    .idle_i    (otbn_idle),
    .clk_o     (otbn_clk),
    .tl_o      (tl_h2d),
    .tl_i      (tl_d2h)
  );

  otbn_subsystem u_otbn (
    .clk_i        (otbn_clk),
    .rst_ni       (rst_ni && !faults.reset),
    .tl_i         (tl_h2d),
    .tl_o         (tl_d2h),
    .intr_done_o  (otbn_done),
    .idle_o       (otbn_idle),
    .seed_i,
    .rnd_repeat_i (faults.rnd_repeat),
    .rnd_no_fips_i(faults.rnd_no_fips),
    .keymgr_key_i (key),
    .escalate_i   (faults.escalate),
    .alert_fatal_o(unused_alerts[0]),
    .alert_recov_o(unused_alerts[1]),
    .insn_cycle_o (otbn_cycle)
  );

endmodule
