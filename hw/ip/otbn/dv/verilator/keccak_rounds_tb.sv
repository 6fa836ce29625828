// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The sponge gives the same hash with other numbers of rounds in hardware than the table's, and a
// permutation takes 24 / RoundsPerCycle cycles.
module keccak_rounds_tb;
  import otbn_pqc_bytes_pkg::*;
  import otbn_pqc_ctrl_pkg::*;

  localparam int Variants = 2;
  localparam int RoundsPerCycle[Variants] = '{1, 3};
  // SHAKE128 of the empty string, first byte first.
  localparam logic [255:0] Digest =
      256'h7f9c2ba4e88f827d616045507605853ed73b8093f6efbc88eb1a6eacfa66ef26;

  logic clk = 1'b0, rst_n = 1'b1;
  logic [Variants-1:0] passed = '0;

  for (genvar v = 0; v < Variants; v++) begin : gen_variants
    sponge_ctrl_t ctrl = '0;
    bytes_t       to_rotate, rotated, chunk;
    logic [4:0]   rotation;
    logic         moved, err, corrupt;

    /* verilator lint_off PINMISSING */
    otbn_pqc_sponge #(
      .RoundsPerCycle(RoundsPerCycle[v])
    ) u_sponge (
      .clk_i      (clk),
      .rst_ni     (rst_n),
      .ctrl_i     (ctrl),
      .commit_i   (1'b1),
      .freeze_i   (1'b0),
      .wipe_i     (1'b0),
      .start_i    (1'b0),
      .moved_o    (moved),
      .to_rotate_o(to_rotate),
      .rotation_o (rotation),
      .rotated_i  (rotated),
      .chunk_o    (chunk),
      .intg_err_o (corrupt),
      .err_o      (err)
    );

    otbn_pqc_rotate u_rotate (.bytes_i(to_rotate), .amount_i(rotation), .bytes_o(rotated));

    initial begin
      automatic int cycles = 0;
      repeat (3) @(negedge clk);
      ctrl = '{init: 1'b1, default: '0};
      @(negedge clk) ctrl = '{give: 1'b1, pad: 1'b1, bytes: 6'd1, domain: 8'h1f, default: '0};
      @(negedge clk) ctrl = '{take: 1'b1, bytes: 6'd32, default: '0};
      for (; !moved; cycles++) @(negedge clk);
      passed[v] = chunk == bytes_t'({<<8{Digest}}) && cycles == 24 / RoundsPerCycle[v] &&
                  !err && !corrupt;
    end
  end

  always #5 clk = !clk;

  initial begin
    #1 rst_n = 1'b0;
    #20 rst_n = 1'b1;
    repeat (40) @(negedge clk);
    if (passed != '1) $fatal(1, "of the variants, only %b passed", passed);
    $finish;
  end

endmodule
