// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// A chip round the block's netlist, for Icarus. It resets the block, and then sends the requests of
// script.hex. A line with its top bit set has none, and waits until the block is idle.

module four_state_tb;
  parameter Lines = 1, Cycles = 1;

  reg clk = 0, clk_edn = 0, clk_otp = 0, rst_n = 0;
  always #10 clk = !clk;
  always #13 clk_edn = !clk_edn;
  always #37 clk_otp = !clk_otp;

  reg  [109:0] script[0:Lines-1];
  reg  [108:0] tl_i = 1;
  wire [65:0]  tl_o;
  wire [3:0]   idle;

  // Each data bus is unknown whenever it is not acknowledged.
  wire         rnd_req, urnd_req, otp_req;
  reg  [33:0]  rnd = 0, urnd = 0;
  reg  [193:0] otp = 0;

  always @(posedge clk_edn) begin
    rnd  <= #1 rnd_req && !rnd[33] ? {2'b11, $random} : {1'b0, 33'bx};
    urnd <= #1 urnd_req && !urnd[33] ? {2'b11, $random} : {1'b0, 33'bx};
  end

  always @(posedge clk_otp) begin
    otp <= #1 otp_req && !otp[193] ?
        {1'b1, $random, $random, $random, $random, $random, $random, 1'b1} : {1'b0, 193'bx};
  end

  netlist u_block (
    .clk_i(clk), .clk_edn_i(clk_edn), .clk_otp_i(clk_otp),
    .rst_ni(rst_n), .rst_edn_ni(rst_n), .rst_otp_ni(rst_n),
    .tl_i(tl_i), .tl_o(tl_o), .idle_o(idle),
    .alert_rx_i(8'h55), .lc_escalate_en_i(4'hA), .lc_rma_req_i(4'hA),
    .ram_cfg_imem_i('0), .ram_cfg_dmem_i('0), .keymgr_key_i('0), .kmac_data_i('0),
    .edn_rnd_o(rnd_req), .edn_rnd_i(rnd), .edn_urnd_o(urnd_req), .edn_urnd_i(urnd),
    .otbn_otp_key_o(otp_req), .otbn_otp_key_i(otp)
  );

  integer cycle = 0, line;

  task step;
    begin
      @(negedge clk) u_block.report_unknowns(cycle);
      if (tl_o[65]) $display("response %0d %b", cycle, tl_o);
      cycle = cycle + 1;
      if (cycle > Cycles || ^idle === 1'bx) $finish;
    end
  endtask

  initial begin
    $readmemh("script.hex", script);
    // No clock has an edge during the reset, so it must act by itself.
    #5 rst_n = 1;
    for (line = 0; line < Lines; line = line + 1) begin
      tl_i = script[line][108:0];
      step;
      if (script[line][109]) begin
        repeat (2) step;
        while (idle != 4'h6) step;
        $display("idle %0d", cycle);
      end
    end
    $display("end %0d", cycle);
    $finish;
  end
endmodule

// A memory macro. It starts unknown, and an unknown request makes all of it so again.
module ram #(
  parameter AddressBits = 1, Width = 1
) (
  input                        clk_i, req_i, write_i,
  input      [AddressBits-1:0] addr_i,
  input      [Width-1:0]       wdata_i, wmask_i,
  output reg [Width-1:0]       rdata_o
);
  reg [Width-1:0] rows[0:2**AddressBits-1];
  integer row;

  always @(posedge clk_i) begin
    if (req_i !== 1'b0 && ^{req_i, write_i, addr_i} === 1'bx) begin
      for (row = 0; row < 2 ** AddressBits; row = row + 1) rows[row] = 'x;
      rdata_o <= #1 'x;
    end else if (req_i && write_i) begin
      rows[addr_i] = rows[addr_i] & ~wmask_i | wdata_i & wmask_i;
    end else if (req_i) begin
      rdata_o <= #1 rows[addr_i];
    end
  end
endmodule
