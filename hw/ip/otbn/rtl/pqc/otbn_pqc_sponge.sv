// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// The sponge: moves bytes into and out of the Keccak state at pos, in steps.
//
// A step moves the bytes that fit before the end of the block. If some remain, the instruction
// stalls through the permutation and moves them in a second step; no rate is so small as to need a
// third. Bytes go both ways through the first stage's rotator, which packed stores use too.

`include "prim_assert.sv"

module otbn_pqc_sponge
  import otbn_pqc_bytes_pkg::*;
  import otbn_pqc_ctrl_pkg::*;
#(
  parameter int RoundsPerCycle = 2
) (
  input  logic         clk_i,
  input  logic         rst_ni,

  input  sponge_ctrl_t ctrl_i,
  // kc.absorbn's operand.
  input  logic [31:0]  gpr_i,
  input  logic         commit_i,
  input  logic         freeze_i,
  input  logic         wipe_i,
  input  logic         start_i,
  // This cycle's step is the last that the instruction's bytes need.
  output logic         moved_o,

  // To and from the rotator.
  output bytes_t       to_rotate_o,
  output logic [4:0]   rotation_o,
  input  bytes_t       rotated_i,

  // The bytes taken so far, zero-extended: in this cycle, and in the one before.
  output bytes_t       chunk_o,
  output bytes_t       late_chunk_o,

  output logic         intg_err_o,
  output logic         err_o
);

  // The row of kc.save and kc.restore that holds pos, and the byte that does.
  localparam logic [2:0] LastRow = 3'd6;
  localparam int PosByte = 8;

  // Half the capacity of each mode of kc.init: SHAKE128, SHAKE256, then SHA3-224 to SHA3-512.
  localparam int NumModes = 6;
  localparam int Strength[NumModes] = '{128, 256, 224, 256, 384, 512};

  function automatic int rate_bytes(int strength);
    return (1600 - 2 * strength) / 8;
  endfunction

  typedef struct packed {
    logic [2:0] mode;
    logic [7:0] pos;
    // The bytes that this instruction has moved in its first step.
    logic [4:0] done;
  } position_t;

  position_t position_d, position_q;
  logic      position_err, rounds_err, state_corrupt, chunk_corrupt;

  // SEC_CM: SPONGE.CTRL.REDUN
  otbn_dup_flop #(
    .Width($bits(position_t))
  ) u_position (
    .clk_i,
    .rst_ni,
    .d_i  (position_d),
    .q_o  (position_q),
    .err_o(position_err)
  );

  logic       busy, step, init, at_last_row, fills, crosses;
  logic [7:0] rate, stop;
  logic [2:0] row;
  logic [4:0] column;
  logic [5:0] bytes, stop_column;

  assign step        = (ctrl_i.give || ctrl_i.take) && !busy;
  assign init        = ctrl_i.init && commit_i;
  assign at_last_row = ctrl_i.by_row && ctrl_i.row == LastRow;

  always_comb begin
    rate = '0;
    for (int m = 0; m < NumModes; m++) begin
      if (position_q.mode == 3'(m)) rate = 8'(rate_bytes(Strength[m]));
    end
  end

  assign bytes   = !ctrl_i.bytes_from_gpr ? ctrl_i.bytes : gpr_i >= 32 ? 6'd32 : gpr_i[5:0];
  assign stop    = position_q.pos + 8'(bytes) - 8'(position_q.done);
  assign fills   = !ctrl_i.by_row && stop >= rate;
  assign crosses = fills && stop != rate;
  assign moved_o = step && !crosses;

  always_comb begin
    {row, column} = position_q.pos;
    stop_column   = 6'((fills ? rate : stop) - {row, 5'b0});
    if (ctrl_i.by_row) {row, column, stop_column} = {ctrl_i.row, 5'd0, 6'd32};
  end

  // Byte `done` of the operand belongs in `column`.
  always_comb begin
    rotation_o = '0;
    if (ctrl_i.take) rotation_o = column - position_q.done;
    if (ctrl_i.give) rotation_o = position_q.done - column;
  end

  logic stepping, padding, start_permutation;
  assign stepping          = step && commit_i;
  assign padding           = stepping && ctrl_i.pad;
  assign start_permutation = padding || (stepping && fills);

  always_comb begin
    position_d = position_q;
    if (stepping) begin
      if (!ctrl_i.by_row) position_d.pos = start_permutation ? '0 : stop;
      if (at_last_row && ctrl_i.give) begin
        position_d.pos = rotated_i[PosByte] < rate ? rotated_i[PosByte] : '0;
      end
      position_d.done = crosses ? 5'(rate - position_q.pos) : '0;
    end
    if (init) position_d = '{mode: ctrl_i.mode, default: '0};
    if (start_i || wipe_i) position_d = '0;
  end

  logic       permute;
  logic [4:0] round;

  otbn_pqc_keccak_ctrl #(
    .RoundsPerCycle(RoundsPerCycle)
  ) u_keccak_ctrl (
    .clk_i,
    .rst_ni,
    .start_i  (start_permutation),
    .cancel_i (init || start_i || wipe_i),
    .freeze_i,
    .busy_o   (busy),
    .permute_o(permute),
    .round_o  (round),
    .err_o    (rounds_err)
  );

  // Padding ends with the top bit of the block's last word.
  logic [24:0] flip_top;
  always_comb begin
    flip_top = '0;
    for (int m = 0; m < NumModes; m++) begin
      flip_top[rate_bytes(Strength[m])/8-1] |= padding && position_q.mode == 3'(m);
    end
  end

  // The columns that this step XORs into.
  span_t       reached;
  logic [31:0] given;
  assign reached = span(column, stop_column);
  assign given   = (reached.this_row | reached.next_row) & {32{ctrl_i.give && commit_i}};

  bytes_t window;

  otbn_pqc_keccak #(
    .RoundsPerCycle(RoundsPerCycle)
  ) u_keccak (
    .clk_i,
    .clear_i   (init || start_i),
    .wipe_i,
    .permute_i (permute),
    .round_i   (round),
    // SEC_CM: PQC.DATA_REG.SCA
    .open_i    (step),
    .row_i     (row),
    .column_i  (column),
    .window_o  (window),
    .xor_i     (rotated_i & byte_mask(given | {32{wipe_i}})),
    .flip_top_i(flip_top),
    .intg_err_o(state_corrupt)
  );

  always_comb begin
    to_rotate_o = window & {256{ctrl_i.take}};
    to_rotate_o[0] |= ctrl_i.domain;
    if (at_last_row && ctrl_i.take) to_rotate_o[PosByte] |= position_q.pos;
  end

  // The bytes of the chunk that this step takes. Whether a sampler stalls hangs on them, so they
  // are found without waiting for `stop`.
  logic [31:0] in_block, taken;
  assign in_block = ~({32{1'b1}} << (rate - position_q.pos)) | {32{ctrl_i.by_row}};
  assign taken = ({32{ctrl_i.take}} << position_q.done) & ~({32{1'b1}} << ctrl_i.bytes) & in_block;

  assign chunk_o = (rotated_i & byte_mask(taken | {32{wipe_i}})) |
                   (late_chunk_o & {256{ctrl_i.take && position_q.done != '0}});

  otbn_parity_flop #(
    .Width($bits(bytes_t)),
    .Bits (8)
  ) u_chunk (
    .clk_i, .en_i(1'b1), .d_i(chunk_o), .q_o(late_chunk_o), .err_o(chunk_corrupt)
  );

  assign intg_err_o = state_corrupt || chunk_corrupt;
  assign err_o      = position_err || rounds_err;

  `ASSERT(PosIsInTheBlock_A, position_q.pos < rate)
  `ASSERT(NoThirdStep_A, step && position_q.done != '0 |-> moved_o)
  `ASSERT(OneUserOfTheState_A, $onehot0({init || start_i, wipe_i, permute, step}))
  `ASSERT(TakesUpToTheStop_A,
          step && ctrl_i.take |-> $countones(taken) == int'(stop_column) - int'(column))

endmodule
