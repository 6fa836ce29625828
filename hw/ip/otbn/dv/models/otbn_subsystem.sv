// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// OTBN with models of all that a chip connects to it, on one clock and with no delays. The key
// manager is the `keymgr_key_i` input: clear its `valid` to withhold the key.

module otbn_subsystem
  import otbn_host_pkg::*;
  import otbn_reg_pkg::*;
#(
  parameter bit PqcEn    = 1'b1,
  parameter bit MaskedEn = PqcEn
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  tlul_pkg::tl_h2d_t     tl_i,
  output tlul_pkg::tl_d2h_t     tl_o,
  output logic                  intr_done_o,
  output prim_mubi_pkg::mubi4_t idle_o,

  input  logic [63:0]               seed_i,         // of all entropy and memory keys
  input  logic                      rnd_repeat_i,   // RND's words repeat
  input  logic                      rnd_no_fips_i,  // RND's words lack their FIPS mark
  input  keymgr_pkg::otbn_key_req_t keymgr_key_i,
  input  logic                      escalate_i,

  output logic alert_fatal_o,  // a pulse for each handshake
  output logic alert_recov_o,
  output logic insn_cycle_o    // a cycle of a program, other than a pause or a wait for EDN
);

  edn_pkg::edn_req_t                         rnd_req, urnd_req;
  edn_pkg::edn_rsp_t                         rnd_rsp, urnd_rsp;
  otp_ctrl_pkg::otbn_otp_key_req_t           otp_req;
  otp_ctrl_pkg::otbn_otp_key_rsp_t           otp_rsp;
  prim_alert_pkg::alert_rx_t [NumAlerts-1:0] alert_rx;
  prim_alert_pkg::alert_tx_t [NumAlerts-1:0] alert_tx;
  logic [NumAlerts-1:0]                      alert;
  lc_ctrl_pkg::lc_tx_t                       unused_rma_ack;
  kmac_pkg::app_req_t                        kmac_req;
  kmac_pkg::app_rsp_t                        kmac_rsp;
  logic [1:0]                                unused_ram_cfg;

  otbn #(
    .PqcEn   (PqcEn),
    .MaskedEn(MaskedEn)
  ) u_otbn (
    .clk_i,
    .rst_ni,
    .tl_i,
    .tl_o,
    .idle_o,
    .intr_done_o,
    .alert_rx_i      (alert_rx),
    .alert_tx_o      (alert_tx),
    .lc_escalate_en_i(escalate_i ? lc_ctrl_pkg::On : lc_ctrl_pkg::Off),
    .lc_rma_req_i    (lc_ctrl_pkg::Off),
    .lc_rma_ack_o    (unused_rma_ack),
    .ram_cfg_imem_i  ('0),
    .ram_cfg_dmem_i  ('0),
    .ram_cfg_imem_o  (unused_ram_cfg[0]),
    .ram_cfg_dmem_o  (unused_ram_cfg[1]),
    .clk_edn_i       (clk_i),
    .rst_edn_ni      (rst_ni),
    .edn_rnd_o       (rnd_req),
    .edn_rnd_i       (rnd_rsp),
    .edn_urnd_o      (urnd_req),
    .edn_urnd_i      (urnd_rsp),
    .clk_otp_i       (clk_i),
    .rst_otp_ni      (rst_ni),
    .otbn_otp_key_o  (otp_req),
    .otbn_otp_key_i  (otp_rsp),
    .keymgr_key_i,
    .kmac_data_o     (kmac_req),
    .kmac_data_i     (kmac_rsp)
  );

  edn_model #(
    .Stream(0)
  ) u_rnd (
    .clk_i,
    .rst_ni,
    .seed_i,
    .repeat_i (rnd_repeat_i),
    .no_fips_i(rnd_no_fips_i),
    .edn_i    (rnd_req),
    .edn_o    (rnd_rsp)
  );

  edn_model #(
    .Stream(1)
  ) u_urnd (
    .clk_i,
    .rst_ni,
    .seed_i,
    .repeat_i (1'b0),
    .no_fips_i(1'b0),
    .edn_i    (urnd_req),
    .edn_o    (urnd_rsp)
  );

  otp_model #(.Stream(2)) u_otp (.clk_i, .rst_ni, .seed_i, .otp_i(otp_req), .otp_o(otp_rsp));

  kmac_model u_kmac (
    .clk_i,
    .rst_ni,
    .app_i      (kmac_req),
    .app_o      (kmac_rsp),
    .stall_req_i(1'b0),
    .stall_rsp_i(1'b0),
    .linger_i   (1'b0),
    .reject_i   (1'b0),
    .fault_i    (1'b0)
  );

  for (genvar a = 0; a < NumAlerts; a++) begin : gen_alert
    logic unused_ping_ok, unused_integ_fail;

    prim_alert_receiver #(
      .AsyncOn(1'b1)
    ) u_receiver (
      .clk_i,
      .rst_ni,
      .init_trig_i (prim_mubi_pkg::MuBi4False),
      .ping_req_i  (1'b0),
      .ping_ok_o   (unused_ping_ok),
      .integ_fail_o(unused_integ_fail),
      .alert_o     (alert[a]),
      .alert_rx_o  (alert_rx[a]),
      .alert_tx_i  (alert_tx[a])
    );
  end

  assign alert_fatal_o = alert[AlertFatal];
  assign alert_recov_o = alert[AlertRecov];
  assign insn_cycle_o  = u_otbn.insn_cycle;

endmodule
