// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The block and the stand-in for KMAC. bench.cc drives the other ports.

module harness #(
  parameter bit Reduced = 1'b0  // stock for an FPGA, with no MAI, and multiplies in order
) (
  input  logic clk_i, rst_ni, clk_edn_i, rst_edn_ni, clk_otp_i, rst_otp_ni,

  input  tlul_pkg::tl_h2d_t               tl_i,
  output tlul_pkg::tl_d2h_t               tl_o,
  output prim_mubi_pkg::mubi4_t           idle_o,
  output logic                            intr_done_o,
  input  prim_alert_pkg::alert_rx_t [1:0] alert_rx_i,
  output prim_alert_pkg::alert_tx_t [1:0] alert_tx_o,
  input  lc_ctrl_pkg::lc_tx_t             lc_escalate_en_i, lc_rma_req_i,
  output lc_ctrl_pkg::lc_tx_t             lc_rma_ack_o,
  output edn_pkg::edn_req_t               edn_rnd_o, edn_urnd_o,
  input  edn_pkg::edn_rsp_t               edn_rnd_i, edn_urnd_i,
  output otp_ctrl_pkg::otbn_otp_key_req_t otbn_otp_key_o,
  input  otp_ctrl_pkg::otbn_otp_key_rsp_t otbn_otp_key_i,
  input  keymgr_pkg::otbn_key_req_t       keymgr_key_i,

  input  logic kmac_stall_req_i, kmac_stall_rsp_i, kmac_linger_i, kmac_reject_i, kmac_fault_i
);

  kmac_pkg::app_req_t kmac_req;
  kmac_pkg::app_rsp_t kmac_rsp;

  // Not the default, so that a test can see it take effect.
  function automatic otbn_pkg::bn_mac_urnd_perm_t permutation();
    for (int i = 0; i < otbn_pkg::WLEN; i++) permutation[i] = 8'(3 * i + 1);
  endfunction

  otbn #(
    .PqcEn               (!Reduced),
    .MaskedEn            (!Reduced),
    .RegFile             (Reduced ? otbn_pkg::RegFileFPGA : otbn_pkg::RegFileFF),
    .FeatStubMai         (Reduced),
    .SecFixMacOpSeq      (Reduced),
    .RndCnstBnMacUrndPerm(permutation())
  ) u_otbn (
    .*,
    .ram_cfg_imem_i('0),
    .ram_cfg_dmem_i('0),
    .ram_cfg_imem_o(),
    .ram_cfg_dmem_o(),
    .kmac_data_o   (kmac_req),
    .kmac_data_i   (kmac_rsp)
  );

  kmac_model u_kmac (
    .clk_i,
    .rst_ni,
    .app_i      (kmac_req),
    .app_o      (kmac_rsp),
    .stall_req_i(kmac_stall_req_i),
    .stall_rsp_i(kmac_stall_rsp_i),
    .linger_i   (kmac_linger_i),
    .reject_i   (kmac_reject_i),
    .fault_i    (kmac_fault_i)
  );

endmodule
