// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// The post-quantum extension: lattice lanes, packed streams, a Keccak sponge and its samplers.
//
//     first stage                                 | second stage (late instructions)
//                                                 |
//     otbn_pqc_factors ---> otbn_multiplier ------|-> reduce --+--> add, subtract,
//     (TW, A, B)   +------> addends --------------|------------|--> round, zip ----> banks
//                                ^                |            |                      ^
//     A -> pack -> rotate --> samplers            |   unpack --+                      |
//            ^       +------> chunk --------------|-----^-----------------------------+
//            +-- Keccak <--+--> SB --> DMEM       |   rotate <-- DMEM, SB
//
// One instruction is in each stage, so units that no instruction needs together share their
// rotator, adders and registers. A unit that is not in use is fed zeros and gives zeros.
module otbn_pqc
  import otbn_pqc_pkg::*;
  import otbn_pqc_lanes_pkg::*;
  import otbn_pqc_bytes_pkg::*;
  import otbn_pqc_ctrl_pkg::*;
#(
  // A divisor of 12.
  parameter int KeccakRoundsPerCycle = 2
) (
  input  logic         clk_i,
  input  logic         rst_ni,

  input  pqc_req_t     req_i,
  output pqc_rsp_t     rsp_o,
  // `next_insn` becomes `insn`. This depends on `stall`, so it is no part of the request.
  input  logic         advance_i,

  output factors_req_t factors_o,
  input  factors_rsp_t factors_i,
  input  pqc_mul_rsp_t mul_rsp_i
);

  logic [255:0] wdr_a, dmem_row;
  assign wdr_a    = otbn_pkg::strip_intg(req_i.wdr_a);
  assign dmem_row = otbn_pkg::strip_intg(req_i.dmem_rdata);

  /////////////
  // Control //
  /////////////

  ctrl_t      ctrl;
  late_ctrl_t late;
  logic       stall, chunk_moved, vector_full;
  logic       decoder_err, early_err, late_err, stream_err, sponge_err, sampler_err;

  otbn_pqc_decoder u_decoder (
    .insn_i (req_i.insn),
    .valid_i(req_i.valid),
    .ctrl_o (ctrl),
    .err_o  (decoder_err)
  );

  // The factors have no time to wait for that decoder, so theirs works a cycle ahead.
  ctrl_t         next_ctrl;
  factors_ctrl_t early_q;
  logic          unused_next_err, unused_next_ctrl;

  otbn_pqc_decoder u_next_decoder (
    .insn_i (req_i.next_insn),
    .valid_i(1'b1),
    .ctrl_o (next_ctrl),
    .err_o  (unused_next_err)
  );
  assign unused_next_ctrl = ^next_ctrl;

  always_ff @(posedge clk_i) if (advance_i) early_q <= {next_ctrl.twiddle, next_ctrl.operands};

  assign factors_o = '{
      ctrl: early_q,
      valid: req_i.valid,
      // SEC_CM: PQC.DATA_REG.SEC_WIPE
      write_tw: (ctrl.write_tw && req_i.go) || req_i.wipe,
      load_tw: late.load_twiddles
  };

  // SEC_CM: PQC.CTRL.REDUN
  assign early_err = req_i.valid && early_q != {ctrl.twiddle, ctrl.operands};

  assign stall = ((ctrl.sponge.give || ctrl.sponge.take) && !chunk_moved) ||
                 (ctrl.sampler != '0 && !vector_full);

  // SEC_CM: PQC.CTRL.REDUN
  otbn_dup_flop #(
    .Width($bits(late_ctrl_t))
  ) u_late_ctrl (
    .clk_i,
    .rst_ni,
    .d_i  (req_i.go && !stall ? ctrl.late : late_ctrl_t'('0)),
    .q_o  (late),
    .err_o(late_err)
  );

  assign rsp_o.stall = stall;
  assign rsp_o.reg_intg_err = factors_i.intg_err;
  assign rsp_o.state_err = |{decoder_err, early_err, late_err, stream_err, sponge_err, sampler_err};

  /////////////
  // Vectors //
  /////////////

  otbn_pqc_vector u_vector (
    .ctrl_i    (ctrl.vector),
    .wdr_a_i   (wdr_a),
    .wdr_b_i   (req_i.wdr_b),
    .gpr_a_i   (req_i.gpr_a),
    .gpr_b_i   (req_i.gpr_b),
    .result_o  (rsp_o.wdr_wdata),
    .any_lane_o(rsp_o.any_lane)
  );

  ///////////
  // Bytes //
  ///////////

  bytes_t       packed_bytes, sponge_bytes, rotated, chunk, late_chunk;
  logic [4:0]   sponge_rotation, row_offset;
  logic [191:0] loaded;

  assign row_offset = req_i.gpr_a[4:0];

  otbn_pqc_pack u_pack (
    .format_i(ctrl.source.pack),
    .lanes_i (wdr_a),
    .bytes_o (packed_bytes)
  );

  otbn_pqc_rotate u_rotate (
    .bytes_i (packed_bytes | sponge_bytes | (wdr_a & {256{ctrl.source.wdr || req_i.wipe}}) |
              256'(req_i.gpr_a & {32{ctrl.source.gpr}})),
    .amount_i(sponge_rotation | (-row_offset & {5{ctrl.store}})),
    .bytes_o (rotated)
  );

  otbn_pqc_stream u_stream (
    .clk_i,
    .rst_ni,
    .commit_i  (req_i.go),
    .wipe_i    (req_i.wipe),
    .offset_i  (row_offset & {5{ctrl.store || ctrl.late.unpack_row}}),
    .count_i   (ctrl.stream_bytes),
    .store_i   (ctrl.store),
    .rotated_i (rotated),
    .row_full_o(rsp_o.store),
    .row_o     (rsp_o.store_data),
    .load_i    (late.unpack_row),
    .dmem_row_i(dmem_row),
    .loaded_o  (loaded),
    .err_o     (stream_err)
  );

  otbn_pqc_sponge #(
    .RoundsPerCycle(KeccakRoundsPerCycle)
  ) u_sponge (
    .clk_i,
    .rst_ni,
    .ctrl_i      (ctrl.sponge),
    .gpr_i       (req_i.gpr_a),
    .commit_i    (req_i.go),
    .freeze_i    (req_i.freeze),
    .wipe_i      (req_i.wipe),
    .start_i     (req_i.start),
    .moved_o     (chunk_moved),
    .to_rotate_o (sponge_bytes),
    .rotation_o  (sponge_rotation),
    .rotated_i   (rotated),
    .chunk_o     (chunk),
    .late_chunk_o(late_chunk),
    .err_o       (sponge_err)
  );

  assign rsp_o.gpr_wdata = chunk[0] & {8{ctrl.byte_to_gpr}};

  vector_t sampled, cbd_counts;

  otbn_pqc_sampler u_sampler (
    .clk_i,
    .rst_ni,
    .ctrl_i  (ctrl.sampler),
    .chunk_i (chunk[23:0]),
    .commit_i(req_i.go && chunk_moved),
    .clear_i (req_i.start || (req_i.go && ctrl.sponge.init)),
    .wipe_i  (req_i.wipe),
    .full_o  (vector_full),
    .vector_o(sampled),
    .err_o   (sampler_err)
  );

  otbn_pqc_cbd u_cbd (
    .ctrl_i  (ctrl.cbd),
    .chunk_i (chunk[11:0]),
    .counts_o(cbd_counts)
  );

  logic unused_chunk;
  assign unused_chunk = ^chunk[31:24];

  //////////////////
  // Second stage //
  //////////////////

  vector_t fields;

  // With no source chosen the fields are zero, whatever the format.
  otbn_pqc_unpack u_unpack (
    .format_i({late.kem, late.width}),
    .bytes_i (loaded | (192'(late_chunk[19:0]) & {192{late.unpack_chunk}})),
    .lanes_o (fields)
  );

  otbn_pqc_late u_late (
    .clk_i,
    .product_i      (mul_rsp_i),
    .addend_i       (factors_i.addend | {8{ctrl.addend_constant}}),
    .second_addend_i(factors_i.second_addend | sampled | cbd_counts),
    .hints_i        (factors_i.hints),
    .result_i       (late.result),
    .bank_i         (late.bank),
    .kem_i          (late.kem),
    .round_i        (late.round),
    .compress_bits_i(late.width[3:0]),
    .fields_i       (fields),
    .bytes_i        (late_chunk),
    .wdata_o        (rsp_o.late_wdata)
  );

endmodule
