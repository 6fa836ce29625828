// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// The post-quantum extension: lattice lanes, packed streams, a Keccak sponge and its samplers.
//
//     first stage                                 | second stage (late instructions)
//                                                 |
//     TW, A, B: operands -> multipliers ----------|-> reduce --+--> add, subtract,
//                  +------> addends --------------|------------|--> round, zip ----> WDRs
//                                ^                |            |                      ^
//     A -> pack -> rotate --> samplers            |   unpack --+                      |
//            ^       +------> chunk --------------|-----^-----------------------------+
//            +-- Keccak <--+--> SB --> DMEM       |   rotate <-- DMEM, SB
//
// One instruction is in each stage, so parts that no instruction needs together share their
// rotator, adders and registers. A part that is not in use is fed zeros and gives zeros.
module otbn_pqc
  import otbn_pkg::wide_intg_t;
  import otbn_unit_pkg::*;
  import otbn_pqc_pkg::*;
  import otbn_pqc_lanes_pkg::*;
  import otbn_pqc_bytes_pkg::*;
  import otbn_pqc_ctrl_pkg::*;
#(
  // A divisor of 12.
  parameter int KeccakRoundsPerCycle = 2,
  parameter bit Fpga                 = 1'b0
) (
  input  logic         clk_i,
  input  logic         rst_ni,

  // Port A has operand a, but d for bn.qmac and bn.qmsub. Port B has operand b, but a for those two
  // and bn.qmult.
  input  pqc_ctrl_t    ctrl_i,
  input  unit_req_t    req_i,
  input  unit_step_t   step_i,
  output unit_rsp_t    rsp_o,

  // The row that was requested in the previous cycle: by bn.ldt, a reload or a packed load.
  input  wide_intg_t   dmem_rdata_i,

  input  pqc_guest_t   guest_i
);

  logic [255:0] wdr_a, wdr_b, dmem_row;
  assign wdr_a    = otbn_pkg::strip_intg(req_i.wdr_a);
  assign wdr_b    = otbn_pkg::strip_intg(req_i.wdr_b);
  assign dmem_row = otbn_pkg::strip_intg(dmem_rdata_i);

  // The extension has no CSR or WSR, and its wide results are all late.
  logic unused_req;
  assign unused_req = ^{req_i.read, req_i.write, req_i.csr_set, req_i.wiping, req_i.wipe_wsr,
                        req_i.wdr_b, req_i.gpr_b, step_i.turn, step_i.draws};
  assign {rsp_o.wdr_wdata, rsp_o.wsr_valid, rsp_o.wsr_rdata, rsp_o.insn_errs} = '0;

  /////////////
  // Control //
  /////////////

  late_ctrl_t late;
  logic       stall, chunk_moved, vector_full;
  logic       late_err, stream_err, sponge_err, sampler_err;

  assign stall = ((ctrl_i.sponge.give || ctrl_i.sponge.take) && !chunk_moved) ||
                 (ctrl_i.sampler != '0 && !vector_full);

  // SEC_CM: PQC.CTRL.REDUN
  otbn_dup_flop #(
    .Width($bits(late_ctrl_t))
  ) u_late_ctrl (
    .clk_i,
    .rst_ni,
    .d_i  (step_i.go && !stall ? ctrl_i.late : late_ctrl_t'('0)),
    .q_o  (late),
    .err_o(late_err)
  );

  assign rsp_o.stall     = stall;
  assign rsp_o.state_err = |{late_err, stream_err, sponge_err, sampler_err};

  // SEC_CM: PQC.DATA_REG.INTEGRITY
  struct packed {logic twiddle, stream, sponge, sampler, late;} corrupt;
  assign rsp_o.reg_intg_err = |corrupt;

  ///////////////////
  // Lattice lanes //
  ///////////////////

  vector_t        twiddles, left, right, addend, second_addend;
  product_t [7:0] products;
  logic [7:0]     hints;

  otbn_pqc_twiddle u_twiddle (
    .clk_i,
    .ctrl_i    (ctrl_i.twiddle),
    .kem_i     (ctrl_i.operands.kem),
    // SEC_CM: PQC.DATA_REG.SEC_WIPE
    .write_i   ((ctrl_i.write_tw && step_i.go) || req_i.wipe),
    .wdr_i     (req_i.wdr_a),
    .load_i    (late.load_twiddles),
    .dmem_rdata_i,
    .twiddles_o(twiddles),
    .hints_o   (hints),
    .intg_err_o(corrupt.twiddle)
  );

  otbn_pqc_operands u_operands (
    .ctrl_i         (ctrl_i.operands),
    .wdr_a_i        (wdr_a),
    .wdr_b_i        (wdr_b),
    .twiddles_i     (twiddles),
    .left_o         (left),
    .right_o        (right),
    .addend_o       (addend),
    .second_addend_o(second_addend)
  );

  for (genvar i = 0; i < 8; i++) begin : gen_words
    logic unused_carry;
    otbn_multiplier #(
      .Width     ($bits(word_t)),
      .WholeWidth($clog2(DsaQ)),
      .Fpga      (Fpga)
    ) u_multiplier (
      .x_i     (left[i]),
      .y_i     (right[i]),
      .addend_i('0),
      .dual_i  (ctrl_i.operands.kem),
      .sum_o   (products[i]),
      .carry_o (unused_carry)
    );
  end

  ///////////
  // Bytes //
  ///////////

  bytes_t       packed_bytes, sponge_bytes, rotated, chunk, late_chunk;
  logic [4:0]   sponge_rotation, row_offset;
  logic [191:0] loaded;

  assign row_offset = req_i.gpr_a[4:0];

  otbn_pqc_pack u_pack (
    .format_i(ctrl_i.source.pack),
    .lanes_i (wdr_a),
    .bytes_o (packed_bytes)
  );

  bytes_t wdr_bytes;
  prim_blanker #(256) u_wdr_bytes (
    .in_i(wdr_a), .en_i(ctrl_i.source.wdr || req_i.wipe), .out_o(wdr_bytes)
  );

  otbn_pqc_rotate u_rotate (
    .bytes_i (packed_bytes | sponge_bytes | wdr_bytes |
              256'(req_i.gpr_a & {32{ctrl_i.source.gpr}})),
    .amount_i(sponge_rotation | (-row_offset & {5{ctrl_i.store}})),
    .bytes_o (rotated)
  );

  otbn_pqc_stream u_stream (
    .clk_i,
    .rst_ni,
    .commit_i  (step_i.go),
    .wipe_i    (req_i.wipe),
    .offset_i  (row_offset & {5{ctrl_i.store || ctrl_i.late.unpack_row}}),
    .count_i   (ctrl_i.stream_bytes),
    .store_i   (ctrl_i.store),
    .rotated_i (rotated),
    .row_full_o(rsp_o.store),
    .row_o     (rsp_o.store_data),
    .load_i    (late.unpack_row),
    .dmem_row_i(dmem_row),
    .loaded_o  (loaded),
    .intg_err_o(corrupt.stream),
    .err_o     (stream_err)
  );

  otbn_pqc_sponge #(
    .RoundsPerCycle(KeccakRoundsPerCycle)
  ) u_sponge (
    .clk_i,
    .rst_ni,
    .ctrl_i      (ctrl_i.sponge),
    .gpr_i       (req_i.gpr_a),
    .commit_i    (step_i.go),
    .freeze_i    (step_i.freeze),
    .wipe_i      (req_i.wipe),
    .start_i     (step_i.start),
    .moved_o     (chunk_moved),
    .to_rotate_o (sponge_bytes),
    .rotation_o  (sponge_rotation),
    .rotated_i   (rotated),
    .chunk_o     (chunk),
    .late_chunk_o(late_chunk),
    .intg_err_o  (corrupt.sponge),
    .err_o       (sponge_err)
  );

  // A guest of the sampler learns how many bytes it has been given.
  assign rsp_o.gpr_wdata = (ctrl_i.byte_to_gpr ? 32'(chunk[0]) : '0) |
                           (guest_i.keep && vector_full ? 32'd32 : '0);

  vector_t sampled, cbd_counts;

  otbn_pqc_sampler u_sampler (
    .clk_i,
    .rst_ni,
    .ctrl_i            (ctrl_i.sampler),
    .chunk_i           (chunk[23:0]),
    .guest_i           (guest_i.keep),
    .guest_candidates_i(guest_i.candidates),
    .guest_accept_i    (guest_i.accept),
    .commit_i          (step_i.go && (chunk_moved || guest_i.keep)),
    .clear_i           (step_i.start || (step_i.go && ctrl_i.sponge.init)),
    .wipe_i            (req_i.wipe),
    .full_o            (vector_full),
    .vector_o          (sampled),
    .intg_err_o        (corrupt.sampler),
    .err_o             (sampler_err)
  );

  otbn_pqc_cbd u_cbd (
    .ctrl_i  (ctrl_i.cbd),
    .chunk_i (chunk[11:0]),
    .counts_o(cbd_counts)
  );

  logic unused_chunk;
  assign unused_chunk = ^chunk[31:24];

  //////////////////
  // Second stage //
  //////////////////

  vector_t fields;

  otbn_pqc_unpack u_unpack (
    .format_i(late.unpack),
    .bytes_i (loaded | (192'(late_chunk[19:0]) & {192{late.unpack_chunk}})),
    .lanes_o (fields)
  );

  otbn_pqc_late u_late (
    .clk_i,
    .product_i      (products | guest_i.products),
    .addend_i       (addend | {8{ctrl_i.addend_constant}}),
    .second_addend_i(second_addend | sampled | cbd_counts),
    .hints_i        (hints),
    .result_i       (late.result),
    .kem_i          (late.kem),
    .inverse_i      (late.inverse),
    .unreduced_i    (late.unreduced),
    .round_i        (late.round),
    .compress_bits_i(late.compress_bits),
    .fields_i       (fields),
    .bytes_i        (late_chunk),
    .wdata_o        (rsp_o.late_wdata),
    .intg_err_o     (corrupt.late)
  );

endmodule
