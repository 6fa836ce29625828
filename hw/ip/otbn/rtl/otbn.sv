// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// OTBN, with the ports and parameters of OpenTitan's block. docs/block.md describes it.
//
//   TL-UL -- otbn_tlul -+- otbn_regs -- otbn_status_ctrl -- otbn_alert_sender x 2
//                       |                      |
//                       '- otbn_mem_port -- otbn_core -+- otbn_crossing x 2 -- EDN
//                             x 2 |                    +- otbn_life_cycle
//   OTP -- otbn_scramble_ctrl -- RAM                   '- key manager, KMAC
//
// OpenTitan's chip benches name u_imem, u_dmem and u_otbn_core, and reach into them.

`include "otbn_prim_version.svh"

module otbn
  import otbn_host_pkg::*;
  import otbn_reg_pkg::*;
  import otbn_shell_pkg::*;
#(
  // 0 leaves a stock OTBN, on which the extension's instructions are illegal.
  parameter bit                          PqcEn                    = 1'b1,
  // 1 holds the block in reset and echoes the RMA request.
  parameter bit                          Stub                     = 1'b0,
  parameter logic [NumAlerts-1:0]        AlertAsyncOn             = '1,
  parameter int unsigned                 AlertSkewCycles          = 1,
  parameter bit                          SecSkipUrndReseedAtStart = 1'b0,
  parameter otbn_pkg::urnd_prng_seed_t   RndCnstUrndPrngSeed      =
      prim_trivium_pkg::RndCnstTriviumLfsrSeedDefault,
  parameter otp_ctrl_pkg::otbn_key_t     RndCnstOtbnKey           = RndCnstOtbnKeyDefault,
  parameter otp_ctrl_pkg::otbn_nonce_t   RndCnstOtbnNonce         = RndCnstOtbnNonceDefault,
  // An otbn_pkg::regfile_e, or its number. RegFileFPGA maps to RAM and DSP blocks.
  parameter integer                      RegFile                  = otbn_pkg::RegFileFF,
  // 1 leaves out the masking accelerator.
  parameter bit                          FeatStubMai              = 1'b0,
  // For measurements: 1 fixes the order of that one's lanes, or of a vector multiply's quarters.
  parameter bit                          SecFixMaiOpSeq           = 1'b0,
  parameter bit                          SecFixMacOpSeq           = 1'b0,
  parameter otbn_pkg::bn_mac_urnd_perm_t RndCnstBnMacUrndPerm     =
      otbn_urnd_pkg::default_mac_permutation(),
  // 1 adds the instructions of masked code. It needs PqcEn and the masking accelerator.
  parameter bit                          MaskedEn                 = 1'b0
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  tlul_pkg::tl_h2d_t tl_i,
  output tlul_pkg::tl_d2h_t tl_o,

  output prim_mubi_pkg::mubi4_t idle_o,
  output logic                  intr_done_o,

  input  prim_alert_pkg::alert_rx_t [NumAlerts-1:0] alert_rx_i,
  output prim_alert_pkg::alert_tx_t [NumAlerts-1:0] alert_tx_o,

  input  lc_ctrl_pkg::lc_tx_t lc_escalate_en_i,
  input  lc_ctrl_pkg::lc_tx_t lc_rma_req_i,
  output lc_ctrl_pkg::lc_tx_t lc_rma_ack_o,

  input  ram_cfg_req_t ram_cfg_imem_i,
  input  ram_cfg_req_t ram_cfg_dmem_i,
  output ram_cfg_rsp_t ram_cfg_imem_o,
  output ram_cfg_rsp_t ram_cfg_dmem_o,

  input  logic              clk_edn_i,
  input  logic              rst_edn_ni,
  output edn_pkg::edn_req_t edn_rnd_o,
  input  edn_pkg::edn_rsp_t edn_rnd_i,
  output edn_pkg::edn_req_t edn_urnd_o,
  input  edn_pkg::edn_rsp_t edn_urnd_i,

  input  logic                            clk_otp_i,
  input  logic                            rst_otp_ni,
  output otp_ctrl_pkg::otbn_otp_key_req_t otbn_otp_key_o,
  input  otp_ctrl_pkg::otbn_otp_key_rsp_t otbn_otp_key_i,

  input  keymgr_pkg::otbn_key_req_t keymgr_key_i,

  output kmac_pkg::app_req_t kmac_data_o,
  input  kmac_pkg::app_rsp_t kmac_data_i
);

  localparam int WordWidth = $bits(word_intg_t);
  localparam int RowWords = otbn_pkg::BaseWordsPerWLEN;
  localparam int ImemRows = otbn_pkg::ImemSizeByte / 4;
  localparam int DmemRows = otbn_pkg::DmemSizeByte / (4 * RowWords);

  logic rst_n;
  assign rst_n = Stub ? 1'b0 : rst_ni;

  // The host's side.

  host_req_t                host_req;
  word_intg_t [NumMems-1:0] host_rdata;
  logic [NumMems-1:0]       host_owns, core_owns, mem_wipe, key_valid;
  logic [NumMems-1:0]       mem_fault, port_fault;
  logic [NumAlerts-1:0]     alert_test, alert_req;
  logic [31:0]              reg_rdata, insn_cnt;
  logic [7:0]               fatal_cause;
  logic                     bus_intg_err, bus_fault, regs_fault, scramble_fault;
  logic                     cmd_valid, start, resume, done, run_ends, insn_cnt_clear;
  prim_mubi_pkg::mubi4_t    fatal;
  cmd_e                     cmd;
  ctrl_t                    ctrl;
  status_e                  status;
  core_status_t             core_status;
  err_bits_t                core_errors, errors, err_bits;

  otbn_tlul u_tlul (
    .clk_i,
    .rst_ni     (rst_n),
    .tl_i,
    .tl_o,
    .req_o      (host_req),
    .reg_rdata_i(reg_rdata),
    .mem_open_i (host_owns),
    .mem_rdata_i(host_rdata),
    .intg_err_o (bus_intg_err),
    .fault_o    (bus_fault)
  );

  otbn_regs #(
    .PqcEn(PqcEn)
  ) u_regs (
    .clk_i,
    .rst_ni          (rst_n),
    .req_i           (host_req),
    .mem_open_i      (host_owns),
    .mem_wipe_i      (mem_wipe),
    .rdata_o         (reg_rdata),
    .status_i        (status),
    .done_i          (done),
    .run_ends_i      (run_ends),
    .err_bits_i      (err_bits),
    .fatal_cause_i   (fatal_cause),
    .insn_cnt_i      (insn_cnt),
    .cmd_valid_o     (cmd_valid),
    .cmd_o           (cmd),
    .ctrl_o          (ctrl),
    .insn_cnt_clear_o(insn_cnt_clear),
    .alert_test_o    (alert_test),
    .fault_o         (regs_fault),
    .intr_done_o
  );

  otbn_status_ctrl u_status (
    .clk_i,
    .rst_ni       (rst_n),
    .cmd_valid_i  (cmd_valid),
    .cmd_i        (cmd),
    .mem_access_i (host_req.mem),
    .key_valid_i  (key_valid),
    .core_i       (core_status),
    .errors_i     (errors),
    .start_o      (start),
    .resume_o     (resume),
    .mem_wipe_o   (mem_wipe),
    .core_owns_o  (core_owns),
    .host_owns_o  (host_owns),
    .status_o     (status),
    .idle_o,
    .done_o       (done),
    .run_ends_o   (run_ends),
    .err_bits_o   (err_bits),
    .fatal_cause_o(fatal_cause),
    .fatal_o      (fatal),
    .recov_o      (alert_req[AlertRecov])
  );

  // Life cycle and alerts.

  lc_ctrl_pkg::lc_tx_t   lc_rma_ack;
  prim_mubi_pkg::mubi4_t core_escalate, core_rma_req, core_rma_ack;
  logic                  escalated;

  otbn_life_cycle u_life_cycle (
    .clk_i,
    .rst_ni         (rst_n),
    .lc_escalate_en_i,
    .lc_rma_req_i,
    .lc_rma_ack_o   (lc_rma_ack),
    .escalated_o    (escalated),
    .fatal_i        (fatal),
    .core_escalate_o(core_escalate),
    .core_rma_req_o (core_rma_req),
    .core_rma_ack_i (core_rma_ack)
  );

  assign lc_rma_ack_o = Stub ? lc_rma_req_i : lc_rma_ack;

  // A RAM's alert depends on the core's request, which comes late in the cycle.
  logic mem_fault_q;
  prim_flop u_mem_fault (.clk_i, .rst_ni(rst_n), .d_i(|mem_fault), .q_o(mem_fault_q));

  always_comb begin
    errors = core_errors;
    errors.bus_intg_violation |= bus_intg_err;
    errors.bad_internal_state |= |{bus_fault, regs_fault, scramble_fault, port_fault, mem_fault_q};
    errors.lifecycle_escalation |= escalated;
  end

  assign alert_req[AlertFatal] = |fatal_cause;

  for (genvar a = 0; a < NumAlerts; a++) begin : gen_alert
    otbn_alert_sender #(
      .AsyncOn   (AlertAsyncOn[a]),
      .SkewCycles(AlertSkewCycles),
      .IsFatal   (a == AlertFatal)
    ) u_sender (
      .clk_i,
      .rst_ni(rst_n),
      .test_i(alert_test[a]),
      .req_i (alert_req[a]),
      .rx_i  (alert_rx_i[a]),
      .tx_o  (alert_tx_o[a])
    );
  end

  // The memories.

  scramble_key_t [NumMems-1:0] key;
  logic [255:0]                urnd;
  logic                        imem_req, dmem_req, dmem_write;
  logic [$clog2(ImemRows)-1:0] imem_row;
  logic [$clog2(DmemRows)-1:0] dmem_row;
  logic [RowWords-1:0]         dmem_word_en;
  word_intg_t                  imem_rdata;
  word_intg_t [RowWords-1:0]   dmem_wdata, dmem_rdata;

  logic [NumMems-1:0]          ram_req, ram_write;
  logic [$clog2(ImemRows)-1:0] imem_ram_row;
  logic [$clog2(DmemRows)-1:0] dmem_ram_row;
  word_intg_t                  imem_ram_wdata, imem_ram_wmask, imem_ram_rdata;
  word_intg_t [RowWords-1:0]   dmem_ram_wdata, dmem_ram_wmask, dmem_ram_rdata;

  logic [NumMems-1:0]          unused_gnt, unused_rvalid, unused_collision, unused_pending;
  logic [NumMems-1:0][1:0]     unused_rerror;
  logic [ImemReportWidth-1:0]  unused_imem_raddr;
  logic [DmemReportWidth-1:0]  unused_dmem_raddr;

  otbn_scramble_ctrl #(
    .ResetKey({RndCnstOtbnKey, RndCnstOtbnNonce})
  ) u_scramble (
    .clk_i,
    .rst_ni     (rst_n),
    .clk_otp_i,
    .rst_otp_ni,
    .otp_o      (otbn_otp_key_o),
    .otp_i      (otbn_otp_key_i),
    .wipe_i     (mem_wipe),
    .urnd_i     (urnd),
    .key_o      (key),
    .key_valid_o(key_valid),
    .fault_o    (scramble_fault)
  );

  otbn_mem_port #(
    .Rows    (ImemRows),
    .RowWords(1)
  ) u_imem_port (
    .clk_i,
    .rst_ni        (rst_n),
    .key_valid_i   (key_valid[Imem]),
    .core_owns_i   (core_owns[Imem]),
    .host_owns_i   (host_owns[Imem]),
    .core_req_i    (imem_req),
    .core_write_i  (1'b0),
    .core_row_i    (imem_row),
    .core_word_en_i('0),
    .core_wdata_i  ('0),
    .core_rdata_o  (imem_rdata),
    .host_req_i    (host_req.mem[Imem]),
    .host_write_i  (host_req.write),
    .host_index_i  (host_req.index),
    .host_wdata_i  (host_req.wdata),
    .host_rdata_o  (host_rdata[Imem]),
    .ram_req_o     (ram_req[Imem]),
    .ram_write_o   (ram_write[Imem]),
    .ram_row_o     (imem_ram_row),
    .ram_wdata_o   (imem_ram_wdata),
    .ram_wmask_o   (imem_ram_wmask),
    .ram_rdata_i   (imem_ram_rdata),
    .fault_o       (port_fault[Imem])
  );

  // SEC_CM: MEM.SCRAMBLE
  prim_ram_1p_scr #(
    .Depth             (ImemRows),
    .Width             (WordWidth),
    .DataBitsPerMask   (WordWidth),
    .EnableParity      (1'b0),
    .ReplicateKeyStream(1'b1)
  ) u_imem (
    .clk_i,
    .rst_ni         (rst_n),
    .key_valid_i    (1'b1),
    .key_i          (key[Imem].key),
    .nonce_i        (key[Imem].nonce),
    .req_i          (ram_req[Imem]),
    .gnt_o          (unused_gnt[Imem]),
    .write_i        (ram_write[Imem]),
    .addr_i         (imem_ram_row),
    .wdata_i        (imem_ram_wdata),
    .wmask_i        (imem_ram_wmask),
    .intg_error_i   (1'b0),
    .rdata_o        (imem_ram_rdata),
    .rvalid_o       (unused_rvalid[Imem]),
    .rerror_o       (unused_rerror[Imem]),
    .raddr_o        (unused_imem_raddr),
    .cfg_i          (prim_ram_cfg_t'(ram_cfg_imem_i)),
`ifdef OTBN_NEWER_PRIM
    .cfg_o          (ram_cfg_imem_o),
`endif
    .wr_collision_o (unused_collision[Imem]),
    .write_pending_o(unused_pending[Imem]),
    .alert_o        (mem_fault[Imem])
  );

  otbn_mem_port #(
    .Rows    (DmemRows),
    .RowWords(RowWords)
  ) u_dmem_port (
    .clk_i,
    .rst_ni        (rst_n),
    .key_valid_i   (key_valid[Dmem]),
    .core_owns_i   (core_owns[Dmem]),
    .host_owns_i   (host_owns[Dmem]),
    .core_req_i    (dmem_req),
    .core_write_i  (dmem_write),
    .core_row_i    (dmem_row),
    .core_word_en_i(dmem_word_en),
    .core_wdata_i  (dmem_wdata),
    .core_rdata_o  (dmem_rdata),
    .host_req_i    (host_req.mem[Dmem]),
    .host_write_i  (host_req.write),
    .host_index_i  (host_req.index),
    .host_wdata_i  (host_req.wdata),
    .host_rdata_o  (host_rdata[Dmem]),
    .ram_req_o     (ram_req[Dmem]),
    .ram_write_o   (ram_write[Dmem]),
    .ram_row_o     (dmem_ram_row),
    .ram_wdata_o   (dmem_ram_wdata),
    .ram_wmask_o   (dmem_ram_wmask),
    .ram_rdata_i   (dmem_ram_rdata),
    .fault_o       (port_fault[Dmem])
  );

  // SEC_CM: MEM.SCRAMBLE
  prim_ram_1p_scr #(
    .Depth             (DmemRows),
    .Width             (RowWords * WordWidth),
    .DataBitsPerMask   (WordWidth),
    .EnableParity      (1'b0),
    .ReplicateKeyStream(1'b1)
  ) u_dmem (
    .clk_i,
    .rst_ni         (rst_n),
    .key_valid_i    (1'b1),
    .key_i          (key[Dmem].key),
    .nonce_i        (key[Dmem].nonce),
    .req_i          (ram_req[Dmem]),
    .gnt_o          (unused_gnt[Dmem]),
    .write_i        (ram_write[Dmem]),
    .addr_i         (dmem_ram_row),
    .wdata_i        (dmem_ram_wdata),
    .wmask_i        (dmem_ram_wmask),
    .intg_error_i   (1'b0),
    .rdata_o        (dmem_ram_rdata),
    .rvalid_o       (unused_rvalid[Dmem]),
    .rerror_o       (unused_rerror[Dmem]),
    .raddr_o        (unused_dmem_raddr),
    .cfg_i          (prim_ram_cfg_t'(ram_cfg_dmem_i)),
`ifdef OTBN_NEWER_PRIM
    .cfg_o          (ram_cfg_dmem_o),
`endif
    .wr_collision_o (unused_collision[Dmem]),
    .write_pending_o(unused_pending[Dmem]),
    .alert_o        (mem_fault[Dmem])
  );

`ifndef OTBN_NEWER_PRIM
  // The older RAM takes the low bits of its configuration, and reports nothing.
  logic unused_ram_cfg;
  assign unused_ram_cfg = ^{ram_cfg_imem_i, ram_cfg_dmem_i};
  assign {ram_cfg_imem_o, ram_cfg_dmem_o} = '0;
`endif

  // Entropy and the core.

  logic        rnd_req, rnd_ack, rnd_fips, urnd_req, urnd_ack;
  logic [31:0] rnd_data, urnd_data;
  logic        insn_cycle;  // for test benches: this cycle counts towards a program's time

  otbn_crossing #(
    .Width(1 + $bits(rnd_data))
  ) u_rnd_crossing (
    .clk_i,
    .rst_ni    (rst_n),
    .req_i     (rnd_req),
    .ack_o     (rnd_ack),
    .data_o    ({rnd_fips, rnd_data}),
    .clk_far_i (clk_edn_i),
    .rst_far_ni(rst_edn_ni),
    .far_req_o (edn_rnd_o.edn_req),
    .far_ack_i (edn_rnd_i.edn_ack),
    .far_data_i({edn_rnd_i.edn_fips, edn_rnd_i.edn_bus})
  );

  otbn_crossing #(
    .Width($bits(urnd_data))
  ) u_urnd_crossing (
    .clk_i,
    .rst_ni    (rst_n),
    .req_i     (urnd_req),
    .ack_o     (urnd_ack),
    .data_o    (urnd_data),
    .clk_far_i (clk_edn_i),
    .rst_far_ni(rst_edn_ni),
    .far_req_o (edn_urnd_o.edn_req),
    .far_ack_i (edn_urnd_i.edn_ack),
    .far_data_i(edn_urnd_i.edn_bus)
  );

  // The extension's countermeasures are in pqc/, where OpenTitan's check does not look for labels.
  // SEC_CM: KECCAK.CTR.REDUN
  // SEC_CM: KECCAK.FSM.SPARSE
  // SEC_CM: PQC.CTRL.REDUN
  // SEC_CM: PQC.DATA_REG.INTEGRITY
  // SEC_CM: PQC.DATA_REG.SCA
  // SEC_CM: PQC.DATA_REG.SEC_WIPE
  // SEC_CM: SPONGE.CTRL.REDUN
  // SEC_CM: TW.DATA_REG.INTEGRITY
  otbn_core #(
    .PqcEn                   (PqcEn),
    .MaskedEn                (MaskedEn),
    .Fpga                    (RegFile == otbn_pkg::RegFileFPGA),
    .SecSkipUrndReseedAtStart(SecSkipUrndReseedAtStart),
    .FeatStubMai             (FeatStubMai),
    .SecFixMaiOpSeq          (SecFixMaiOpSeq),
    .SecFixMacOpSeq          (SecFixMacOpSeq),
    .RndCnstUrndPrngSeed     (RndCnstUrndPrngSeed),
    .RndCnstBnMacUrndPerm    (RndCnstBnMacUrndPerm)
  ) u_otbn_core (
    .clk_i,
    .rst_ni               (rst_n),
    .start_i              (start),
    .resume_i             (resume),
    .wfi_enabled_i        (ctrl.wfi_enabled),
    .urnd_ctrl_enabled_i  (ctrl.urnd_ctrl_enabled),
    .kmac_data_o,
    .kmac_data_i,
    .software_errs_fatal_i(ctrl.software_errs_fatal),
    .escalate_en_i        (core_escalate),
    .rma_req_i            (core_rma_req),
    .rma_ack_o            (core_rma_ack),
    .idle_o               (core_status.idle),
    .paused_o             (core_status.paused),
    .wiping_o             (core_status.wiping),
    .done_o               (core_status.done),
    .locking_o            (core_status.locking),
    .locked_o             (core_status.locked),
    .err_bits_o           (core_errors),
    .insn_cnt_o           (insn_cnt),
    .insn_cnt_clear_i     (insn_cnt_clear),
    .insn_cycle_o         (insn_cycle),
    .imem_req_o           (imem_req),
    .imem_addr_o          (imem_row),
    .imem_rdata_i         (imem_rdata),
    .dmem_req_o           (dmem_req),
    .dmem_write_o         (dmem_write),
    .dmem_addr_o          (dmem_row),
    .dmem_wmask_o         (dmem_word_en),
    .dmem_wdata_o         (dmem_wdata),
    .dmem_rdata_i         (dmem_rdata),
    .rnd_req_o            (rnd_req),
    .rnd_ack_i            (rnd_ack),
    .rnd_data_i           (rnd_data),
    .rnd_fips_i           (rnd_fips),
    .urnd_req_o           (urnd_req),
    .urnd_ack_i           (urnd_ack),
    .urnd_data_i          (urnd_data),
    .urnd_advance_i       (|mem_wipe),
    .urnd_o               (urnd),
    // SEC_CM: KEY.SIDELOAD
    .sideload_key_i       (keymgr_key_i.key),
    .sideload_valid_i     (keymgr_key_i.valid)
  );

  logic unused;
  assign unused = ^{edn_urnd_i.edn_fips, ctrl, insn_cycle};

endmodule
