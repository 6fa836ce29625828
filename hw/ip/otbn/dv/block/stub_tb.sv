// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// With Stub set, the block stays in reset whatever it is sent, and echoes the RMA request.

module stub_tb;

  logic                clk = 1'b0, rst_n = 1'b1;
  tlul_pkg::tl_h2d_t   request = '0;
  tlul_pkg::tl_d2h_t   response;
  lc_ctrl_pkg::lc_tx_t rma_req = lc_ctrl_pkg::Off, rma_ack;
  edn_pkg::edn_req_t   urnd_req;
  logic [3:0]          alerts;

  /* verilator lint_off PINMISSING */
  otbn #(
    .Stub (1'b1),
    .PqcEn(1'b0)
  ) u_otbn (
    .clk_i           (clk),
    .rst_ni          (rst_n),
    .clk_edn_i       (clk),
    .rst_edn_ni      (rst_n),
    .tl_i            (request),
    .tl_o            (response),
    .alert_tx_o      (alerts),
    .lc_escalate_en_i(lc_ctrl_pkg::On),
    .lc_rma_req_i    (rma_req),
    .lc_rma_ack_o    (rma_ack),
    .edn_urnd_o      (urnd_req)
  );

  always #5 clk = !clk;

  initial begin
    #1 rst_n = 1'b0;
    #20 rst_n = 1'b1;
    request.a_valid = 1'b1;
    for (int cycle = 0; cycle < 200; cycle++) begin
      rma_req = lc_ctrl_pkg::lc_tx_t'(cycle);
      @(negedge clk);
      if (rma_ack != rma_req) $fatal(1, "the RMA request is not echoed");
      if (response.d_valid || urnd_req.edn_req || alerts != 4'b0101) $fatal(1, "the block runs");
    end
    $finish;
  end

endmodule
