// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The OTBN core, without its memories. This module only connects its parts.
//
//   IMEM --> fetch, decode --> ctrl --+--> rf_base ----> alu_base --> flow (PC, loops) --> IMEM
//                                     |                     `-------> lsu <--> DMEM
//                                     `--> rf_bignum --+-> alu_bignum ---------.
//                                              ^       +-> mac ----------------+
//                                              |       +-> ispr (MOD, RND...) -+--> wdr_access
//                                              |       `-> units --------------'        |
//                                              `----------------------------------------'
//
// One instruction executes at a time. Only loads and some results of units are written a cycle
// later. Every part gives zero when it is not in use, so results are merged with OR.

`include "prim_assert.sv"

module otbn_core
  import otbn_pkg::*;
  import otbn_insn_pkg::*;
  import otbn_ctrl_pkg::*;
  import otbn_unit_pkg::*;
  import otbn_urnd_pkg::*;
#(
  // Clear it to remove the post-quantum extension, whose instructions are then illegal.
  parameter bit PqcEn = 1'b1,
  // Set it to add the instructions of masked code. They need the extension.
  parameter bit MaskedEn = 1'b0,
  // Set it to put the register files in RAM, and the multipliers in DSP blocks.
  parameter bit Fpga = 1'b0,
  parameter bit SecSkipUrndReseedAtStart = 1'b0,
  parameter bit FeatStubMai = 1'b0,
  parameter bit SecFixMaiOpSeq = 1'b0,
  parameter bit SecFixMacOpSeq = 1'b0,
  parameter urnd_prng_seed_t RndCnstUrndPrngSeed = prim_trivium_pkg::RndCnstTriviumLfsrSeedDefault,
  parameter bn_mac_urnd_perm_t RndCnstBnMacUrndPerm = default_mac_permutation()
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  logic start_i,   // a pulse, while idle
  input  logic resume_i,  // a pulse, while paused
  input  logic wfi_enabled_i,
  input  logic urnd_ctrl_enabled_i,
  input  logic software_errs_fatal_i,

  input  prim_mubi_pkg::mubi4_t escalate_en_i,
  input  prim_mubi_pkg::mubi4_t rma_req_i,
  output prim_mubi_pkg::mubi4_t rma_ack_o,

  output logic idle_o,
  output logic paused_o,
  output logic wiping_o,
  output logic done_o,     // the last cycle of the wipe that closes a run
  output logic locking_o,  // from the cycle after a fatal error, an escalation or an RMA request
  output logic locked_o,   // from the end of the wipe that follows

  output otbn_host_pkg::err_bits_t err_bits_o,
  output logic [31:0]             insn_cnt_o,
  input  logic                    insn_cnt_clear_i,
  output logic                    insn_cycle_o,  // a cycle of the program: no pause or wait for EDN

  // Both memories answer a read in the next cycle.
  output logic       imem_req_o,
  output pc_t        imem_addr_o,
  input  word_intg_t imem_rdata_i,

  output logic                        dmem_req_o,
  output logic                        dmem_write_o,
  output logic [DmemIndexWidth-1:0]   dmem_addr_o,
  output logic [BaseWordsPerWLEN-1:0] dmem_wmask_o,
  output logic [ExtWLEN-1:0]          dmem_wdata_o,
  input  logic [ExtWLEN-1:0]          dmem_rdata_i,

  // A request is held until it is acknowledged, and one word comes with each acknowledgement.
  output logic        rnd_req_o,
  input  logic        rnd_ack_i,
  input  logic [31:0] rnd_data_i,
  input  logic        rnd_fips_i,

  output logic        urnd_req_o,
  input  logic        urnd_ack_i,
  input  logic [31:0] urnd_data_i,

  input  logic  urnd_advance_i,  // the bits of this cycle are used
  output wide_t urnd_o,

  output kmac_pkg::app_req_t kmac_data_o,
  input  kmac_pkg::app_rsp_t kmac_data_i,

  input  logic [1:0][SideloadKeyWidth-1:0] sideload_key_i,
  input  logic                             sideload_valid_i
);

  localparam units_t Units = MaskedEn ? MaskedUnits : PqcEn ? ExtendedUnits : StockUnits;

  if (MaskedEn && !PqcEn) begin : gen_no_extension
    $error("MaskedEn needs PqcEn");
  end

  // The parts that check their own state.
  struct packed {
    logic start_stop, controller, fetch, flow, rf_base, lsu, wdr_access, rf_bignum, mac, ispr;
    logic units, rnd, urnd;
  } state_err;
  struct packed {
    logic [1:0] rf_bignum;
    logic rf_base, mod, acc, units, unit_wsr, urnd;
  } reg_intg_err;

  // Control.

  insn_ctrl_t ctrl, ctrl_next;
  phase_t phase;
  wipe_t wipe, wipe_next;
  pc_t ahead_pc, insn_pc, fetch_next;
  logic launch, busy, priming, stop, execute, go, commit, advance, flush, second_cycle;
  logic fault, fatal, was_fatal, interlock, imem_intg_err, reseed, reseed_done;
  logic reads_rnd, rnd_valid, rnd_repeated, rnd_not_fips;
  unit_rsp_t units;
  urnd_t urnd;
  urnd_view_t urnd_view;
  urnd_command_t urnd_command;
  logic urnd_needed, mac_needs_urnd, units_need_urnd;

  assign second_cycle = phase.step[0];
  assign reads_rnd    = ctrl.ispr.read_rnd || ctrl.ispr.csr == CsrKindRnd;

  otbn_start_stop #(
    .SecSkipUrndReseedAtStart(SecSkipUrndReseedAtStart)
  ) u_otbn_start_stop_control (
    .clk_i, .rst_ni, .start_i, .idle_o, .wiping_o, .done_o, .locked_o,
    .escalate_en_i, .rma_req_i, .rma_ack_o, .locking_o,
    .fatal_i          (fatal),
    .was_fatal_i      (was_fatal),
    .launch_o         (launch),
    .controller_busy_i(busy),
    .controller_stop_i(stop),
    .reseed_o         (reseed),
    .reseed_done_i    (reseed_done),
    .wipe_o           (wipe),
    .wipe_next_o      (wipe_next),
    .state_err_o      (state_err.start_stop)
  );

  otbn_controller u_controller (
    .clk_i, .rst_ni, .resume_i, .paused_o, .insn_cycle_o, .insn_cnt_o,
    .start_i         (launch),
    .lock_i          (locking_o),
    .busy_o          (busy),
    .stop_o          (stop),
    .valid_i         (ctrl.valid),
    .length_i        (ctrl.length),
    .flow_i          (ctrl.flow),
    .corrupt_i       (imem_intg_err),
    .fault_i         (fault),
    .bad_rnd_i       (reads_rnd && (rnd_repeated || rnd_not_fips)),
    .interlock_i     (interlock),
    .rnd_wait_i      (reads_rnd && !rnd_valid),
    .unit_stall_i    (units.stall),
    .execute_o       (execute),
    .go_o            (go),
    .commit_o        (commit),
    .phase_o         (phase),
    .priming_o       (priming),
    .fetch_o         (imem_req_o),
    .advance_o       (advance),
    .flush_o         (flush),
    .insn_cnt_clear_i(insn_cnt_clear_i || start_i),
    .state_err_o     (state_err.controller)
  );

  otbn_fetch #(
    .Units(Units)
  ) u_fetch (
    .clk_i, .rst_ni, .imem_addr_o, .imem_rdata_i,
    .advance_i   (advance),
    .flush_i     (flush),
    .fetch_next_i(fetch_next),
    .ahead_pc_o  (ahead_pc),
    .insn_pc_o   (insn_pc),
    .ctrl_o      (ctrl),
    .ctrl_next_o (ctrl_next),
    .intg_err_o  (imem_intg_err),
    .state_err_o (state_err.fetch)
  );

  // The 32-bit side.

  word_intg_t [1:0] gpr_intg;
  word_intg_t gpr_result, loaded_word;
  logic [1:0][31:0] gpr;
  logic [1:0] gpr_missing;
  logic [31:0] sum, link, csr;
  logic equal, less, stack_overflow, loop_err, bad_insn_addr;

  assign gpr = {gpr_intg[1][31:0], gpr_intg[0][31:0]};

  otbn_rf_base #(
    .Ram(Fpga)
  ) u_rf_base (
    .clk_i, .rst_ni,
    .read_i     ({ctrl.base.b, ctrl.base.a}),
    .rdata_o    (gpr_intg),
    .missing_o  (gpr_missing),
    .write_i    (ctrl.base.d),
    .wdata_i    (gpr_result),
    .commit_i   (commit),
    .wipe_i     (wipe.files),
    .wipe_addr_i(wipe.addr),
    .overflow_o (stack_overflow),
    .intg_err_o (reg_intg_err.rf_base),
    .state_err_o(state_err.rf_base)
  );

  otbn_alu_base #(
    .PqcEn(PqcEn)
  ) u_alu_base (
    .ctrl_i  (ctrl.base),
    .a_i     (gpr[0]),
    .b_i     (gpr[1]),
    .link_i  (link),
    .load_i  (loaded_word),
    .csr_i   (csr),
    .unit_i  (units.gpr_wdata),
    .wipe_i  (wipe.files),
    .sum_o   (sum),
    .equal_o (equal),
    .less_o  (less),
    .result_o(gpr_result)
  );

  otbn_flow #(
    .PqcEn(PqcEn)
  ) u_flow (
    .clk_i, .rst_ni,
    .clear_i        (!busy),
    .wipe_addr_i    (wipe.addr[2:0]),
    .valid_i        (ctrl.valid),
    .flow_i         (ctrl.flow),
    .imm_i          (ctrl.base.imm),
    .loopi_count_i  (ctrl.base.step),
    .commit_i       (commit),
    .gpr_a_i        (gpr[0]),
    .gpr_missing_i  (gpr_missing),
    .sum_i          (sum),
    .equal_i        (equal),
    .less_i         (less),
    .link_o         (link),
    .insn_pc_i      (insn_pc),
    .ahead_pc_i     (ahead_pc),
    .fetch_next_o   (fetch_next),
    .bad_insn_addr_o(bad_insn_addr),
    .loop_err_o     (loop_err),
    .state_err_o    (state_err.flow)
  );

  // The wide side.

  reg_ref_t [1:0] wdr_read_next, wdr_read, wdr_write_next;
  wdr_write_t [1:0] wdr_write;
  wide_intg_t [1:0] wdr_intg;
  wdr_t [1:0] wdr_wdata;
  wide_t wdr_a, wdr_b, alu_result, mac_result, wsr, wide_result, modulus, rnd;
  flags_t flags;
  logic [3:0] quarters;
  logic [1:0] wdr_clear;
  logic carry, port_wait_next, bad_index, bad_data_addr, dmem_intg_err;

  assign wdr_a       = strip_intg(wdr_intg[0]);
  assign wdr_b       = strip_intg(wdr_intg[1]);
  assign wide_result = alu_result | mac_result | wsr | units.wdr_wdata;

  otbn_wdr_access #(
    .PqcEn   (PqcEn),
    .MaskedEn(MaskedEn)
  ) u_wdr_access (
    .clk_i, .rst_ni, .dmem_rdata_i,
    .ctrl_i          (ctrl.wdr),
    .ctrl_next_i     (ctrl_next.wdr),
    .gpr_i           (gpr),
    .gpr_missing_i   (gpr_missing),
    .second_cycle_i  (second_cycle),
    .go_i            (go),
    .commit_i        (commit),
    .wipe_i          (wipe),
    .wipe_next_i     (wipe_next),
    .interlock_o     (interlock),
    .port_wait_next_o(port_wait_next),
    .bad_index_o     (bad_index),
    .result_i        (wide_result),
    .quarters_i      (quarters),
    .late_i          (units.late_wdata),
    .wsr_valid_i     (units.wsr_valid),
    .wsr_i           (units.wsr_rdata),
    .bad_wsr_o       (reg_intg_err.unit_wsr),
    .read_next_o     (wdr_read_next),
    .read_o          (wdr_read),
    .write_next_o    (wdr_write_next),
    .write_o         (wdr_write),
    .clear_o         (wdr_clear),
    .wdata_o         (wdr_wdata),
    .state_err_o     (state_err.wdr_access)
  );

  // Masked code erases half of the registers in one cycle, which a RAM cannot do.
  otbn_rf_bignum #(
    .Ram(Fpga && !MaskedEn)
  ) u_rf_bignum (
    .clk_i, .rst_ni,
    .read_next_i (wdr_read_next),
    .read_i      (wdr_read),
    .rdata_o     (wdr_intg),
    .write_next_i(wdr_write_next),
    .write_i     (wdr_write),
    .clear_i     (wdr_clear),
    .wdata_i     (wdr_wdata),
    .intg_err_o  (reg_intg_err.rf_bignum),
    .state_err_o (state_err.rf_bignum)
  );

  otbn_lsu #(
    .PqcEn(PqcEn)
  ) u_lsu (
    .clk_i, .rst_ni,
    .dmem_req_o, .dmem_write_o, .dmem_addr_o, .dmem_wmask_o, .dmem_wdata_o, .dmem_rdata_i,
    .ctrl_i        (ctrl.mem),
    .addr_i        (sum),
    .first_step_i  (go && !second_cycle),
    .commit_i      (commit),
    .word_i        (gpr_intg[1]),
    .row_i         (wdr_intg[0]),
    .stream_i      (units.store_data),
    .stream_store_i(units.store),
    .word_o        (loaded_word),
    .bad_addr_o    (bad_data_addr),
    .intg_err_o    (dmem_intg_err),
    .state_err_o   (state_err.lsu)
  );

  otbn_alu_bignum #(
    .PqcEn(PqcEn)
  ) u_alu_bignum (
    .ctrl_i  (ctrl.alu),
    .imm_i   (ctrl.base.imm[9:0]),
    .gpr_i   (gpr),
    .a_i     (wdr_a),
    .b_i     (wdr_b),
    .mod_i   (modulus),
    .flags_i (flags),
    .result_o(alu_result),
    .carry_o (carry)
  );

  otbn_mac #(
    .PqcEn         (PqcEn),
    .Fpga          (Fpga),
    .SecFixMacOpSeq(SecFixMacOpSeq),
    .RndCnstPerm   (RndCnstBnMacUrndPerm)
  ) u_mac (
    .clk_i, .rst_ni,
    .ctrl_i       (ctrl.mac),
    .vector_next_i(ctrl_next.mac.vector),
    .phase_i      (phase),
    .go_i         (go),
    .wipe_i       (wipe.rest),
    .a_i          (wdr_a),
    .b_i          (wdr_b),
    .mod_i        (modulus[63:0]),
    .urnd_i       (urnd_o),
    .urnd_needed_o(mac_needs_urnd),
    .result_o     (mac_result),
    .quarters_o   (quarters),
    .intg_err_o   (reg_intg_err.acc),
    .state_err_o  (state_err.mac)
  );

  otbn_ispr u_ispr (
    .clk_i, .rst_ni,
    .ctrl_i      (ctrl.ispr),
    .flag_ctrl_i (ctrl.flags),
    .commit_i    (commit),
    .wipe_files_i(wipe.files),
    .wipe_rest_i (wipe.rest),
    .gpr_i       (gpr[0]),
    .csr_o       (csr),
    .wdr_i       (wdr_intg[0]),
    .wsr_o       (wsr),
    .result_i    (wide_result),
    .carry_i     (carry),
    .flags_o     (flags),
    .mod_o       (modulus),
    .rnd_i       (rnd),
    .urnd_i      (urnd_o),
    .key_i       (sideload_key_i),
    .insn_cnt_i  (insn_cnt_o),
    .intg_err_o  (reg_intg_err.mod),
    .state_err_o (state_err.ispr)
  );

  unit_step_t unit_step;
  assign unit_step = '{
      turn: execute && !interlock,
      go: go,
      draws: execute && !interlock && ctrl.draws_urnd,
      freeze: !insn_cycle_o,
      start: launch
  };

  otbn_units #(
    .Units         (Units),
    .Fpga          (Fpga),
    .FeatStubMai   (FeatStubMai),
    .SecFixMaiOpSeq(SecFixMaiOpSeq)
  ) u_units (
    .clk_i, .rst_ni, .dmem_rdata_i, .urnd_ctrl_enabled_i,
    .ctrl_i        (ctrl.units),
    .wipe_i        (wipe),
    .wdr_a_i       (wdr_intg[0]),
    .wdr_b_i       (wdr_intg[1]),
    .gpr_i         (gpr),
    .step_i        (unit_step),
    .rsp_o         (units),
    .urnd_i        (urnd),
    .urnd_needed_o (units_need_urnd),
    .urnd_needed_i (urnd_needed),
    .urnd_view_i   (urnd_view),
    .urnd_command_o(urnd_command),
    .q_i           (modulus[31:0]),
    .kmac_o        (kmac_data_o),
    .kmac_i        (kmac_data_i)
  );

  assign reg_intg_err.units = units.reg_intg_err;
  assign state_err.units    = units.state_err;

  // Randomness.

  otbn_rnd u_rnd (
    .clk_i, .rst_ni,
    .fill_i     ((execute && reads_rnd && !fault) ||
                 (commit && ctrl.ispr.csr_write && ctrl.ispr.csr == CsrKindRndPrefetch)),
    .take_i     (commit && reads_rnd),
    .wipe_i     (wiping_o),
    .valid_o    (rnd_valid),
    .data_o     (rnd),
    .repeated_o (rnd_repeated),
    .not_fips_o (rnd_not_fips),
    .edn_req_o  (rnd_req_o),
    .edn_ack_i  (rnd_ack_i),
    .edn_data_i (rnd_data_i),
    .edn_fips_i (rnd_fips_i),
    .state_err_o(state_err.rnd)
  );

  // Within a run URND keeps to the cycles that are counted, so its values follow from the seed
  // alone. A read that the interlock will hold up needs its bits a cycle later.
  assign urnd_needed = (ctrl_next.draws_urnd && !port_wait_next) || mac_needs_urnd ||
                       units_need_urnd || wiping_o || urnd_advance_i;
  assign urnd_o = wide_t'(urnd);

  otbn_urnd #(
    .RndCnstSeed(bivium_t'(RndCnstUrndPrngSeed))
  ) u_urnd (
    .clk_i, .rst_ni,
    .tick_i       (priming || insn_cycle_o || wiping_o || urnd_advance_i),
    .needed_i     (urnd_needed),
    .data_o       (urnd),
    .command_i    (urnd_command),
    .view_o       (urnd_view),
    .reseed_i     (reseed),
    .reseed_done_o(reseed_done),
    .edn_req_o    (urnd_req_o),
    .edn_ack_i    (urnd_ack_i),
    .edn_data_i   (urnd_data_i),
    .intg_err_o   (reg_intg_err.urnd),
    .state_err_o  (state_err.urnd)
  );

  // Errors. Outside a run the registers may not have been written yet, and once the core is
  // locking they may hold the very word that DMEM was blamed for. The word after a `wfi` is judged
  // when the program resumes, like any other at its turn.

  otbn_host_pkg::err_bits_t insn_causes;
  assign insn_causes = '{
      bad_data_addr:     bad_data_addr && !gpr_missing[0],
      bad_insn_addr:     bad_insn_addr && !ctrl.illegal,
      // A load pushes only when its data returns.
      call_stack:        |gpr_missing || (stack_overflow && (!ctrl.mem.read.word || second_cycle)),
      illegal_insn:      ctrl.illegal || bad_index || (ctrl.flow == FlowWfi && !wfi_enabled_i),
      loop:              loop_err,
      key_invalid:       |ctrl.ispr.read_key && !sideload_valid_i,
      rnd_rep_chk_fail:  reads_rnd && rnd_repeated,
      rnd_fips_chk_fail: reads_rnd && rnd_not_fips,
      default:           '0
  };

  otbn_errors #(
    .RegChecks($bits(reg_intg_err))
  ) u_errors (
    .clk_i, .rst_ni, .software_errs_fatal_i, .err_bits_o,
    .clear_i       (start_i),
    .execute_i     (execute),
    .insn_causes_i (interlock || |gpr_missing ? insn_causes : insn_causes | units.insn_errs),
    .fatal_causes_i('{
      imem_intg_violation: imem_intg_err && !locking_o && !paused_o,
      bad_internal_state:  |state_err,
      default:             '0
    }),
    .bad_dmem_i    (dmem_intg_err),
    .bad_regs_i    (busy && !locking_o ? reg_intg_err : '0),
    .fault_o       (fault),
    .was_fatal_o   (was_fatal),
    .fatal_o       (fatal)
  );

  logic unused;
  assign unused = ^ctrl_next;

  // What the ORs of results and the wipe's use of the datapath rely on.
  `ASSERT(OneWideResult_A, $onehot0({|alu_result, |mac_result, |wsr, |units.wdr_wdata}))
  `ASSERT(NoInstructionInAWipe_A, wiping_o |-> ctrl == '0)
  `ASSERT(BubbleIsBlank_A, !ctrl.valid && !wiping_o |-> {wdr_a, wdr_b, wide_result} == '0)
  `ASSERT(FaultChangesNothing_A, execute && fault |-> !commit && !dmem_req_o)
  `ASSERT(OnlyALoadFaultsLate_A, execute && fault && phase != '0 |-> ctrl.mem.read.word)

endmodule
