// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// The Keccak state, its rounds, and a window of 32 bytes through which it is read and XORed.
//
// The state is seven rows of 32 bytes (the last has 8). A run of 32 bytes touches each column
// once, so the window keeps every byte in its column, and a rotator outside aligns it.
// Absorbing writes the window back, which takes 256 XOR gates instead of 1600.
module otbn_pqc_keccak
  import otbn_pqc_bytes_pkg::*;
#(
  parameter int RoundsPerCycle = 2
) (
  input  logic        clk_i,

  // At most one of these three is set, and then the window is shut.
  input  logic        clear_i,
  input  logic        wipe_i,      // every row becomes `xor_i`
  input  logic        permute_i,
  input  logic [4:0]  round_i,

  // The window starts at this row and column. It is zero when shut.
  input  logic        open_i,
  input  logic [2:0]  row_i,
  input  logic [4:0]  column_i,
  output bytes_t      window_o,
  input  bytes_t      xor_i,
  // Flip the top bit of each of these 64-bit words.
  input  logic [24:0] flip_top_i,

  output logic        intg_err_o
);

  localparam int Rows = 7;

  logic [1599:0] state_q, state_d;

  logic [1599:0] rounds[RoundsPerCycle+1]  /* verilator split_var */;
  assign rounds[0] = state_q;
  for (genvar i = 0; i < RoundsPerCycle; i++) begin : gen_rounds
    otbn_pqc_keccak_round u_round (
      .round_i(round_i + 5'(i)),
      .state_i(rounds[i]),
      .state_o(rounds[i+1])
    );
  end

  bytes_t [Rows-1:0]     rows;
  logic [Rows-1:0][31:0] chosen;
  logic [31:0]           in_first_row;
  assign rows         = (256 * Rows)'(state_q);
  assign in_first_row = {32{1'b1}} << column_i;

  always_comb begin
    window_o = '0;
    for (int r = 0; r < Rows; r++) begin
      chosen[r] = (in_first_row & {32{open_i && row_i == 3'(r)}}) |
                  (~in_first_row & {32{open_i && r > 0 && row_i == 3'(r - 1)}});
      window_o |= rows[r] & byte_mask(chosen[r]);
    end
  end

  bytes_t [Rows-1:0] kept;
  logic              unused_kept;
  assign unused_kept = ^kept[Rows-1][31:8];

  always_comb begin
    logic [31:0] written;
    for (int r = 0; r < Rows; r++) begin
      // SEC_CM: PQC.DATA_REG.SEC_WIPE
      written = chosen[r] | {32{wipe_i}};
      kept[r] = ((window_o ^ xor_i) & byte_mask(written)) |
                (rows[r] & byte_mask(~written & {32{!permute_i && !clear_i}}));
    end
    state_d = 1600'(kept) | (rounds[RoundsPerCycle] & {1600{permute_i}});
    for (int i = 0; i < 25; i++) state_d[64*i+63] ^= flip_top_i[i];
  end

  always_ff @(posedge clk_i) state_q <= state_d;

  // The first round computes the stored state's column parities anyway.
  otbn_parity #(
    .Width(5 * 64),
    .Bits (8)
  ) u_parity (
    .clk_i,
    .rst_ni(1'b1),
    .en_i  (1'b1),
    .d_i   (otbn_keccak_pkg::column_parities(state_d)),
    .q_i   (otbn_keccak_pkg::column_parities(state_q)),
    .err_o (intg_err_o)
  );

endmodule
