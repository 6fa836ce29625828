// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// With SecSkipUrndReseedAtStart set, a run takes one seed instead of two. With a bit of
// AlertAsyncOn clear, that alert alone answers its receiver without a synchroniser's delay. The
// other bears a skew of AlertSkewCycles between its wires, and no more. CTRL.kept stays 0 without
// the extension. RegFile takes a number, as version 1 allowed. With SecFixMaiOpSeq, every
// operation of the masking accelerator takes lane 0 first.
module options_tb;
  import otbn_host_pkg::*;
  import otbn_reg_pkg::*;
  import tlul_pkg::*;

  localparam logic [NumAlerts-1:0] AsyncOn = NumAlerts'(1 << AlertRecov);
  localparam int SeedWords = 6;
  localparam int SkewCycles = 3;
  localparam logic [31:0] Program[7] = '{
    32'h02f00113,  // li x2, 0x2f
    32'h0030127b,  // loopi 4, 4
    32'h7e011073,  //   csrrw x0, mai_ctrl, x2
    32'h0000187b,  //   loopi 16, 1
    32'h00000013,  //     nop
    32'h00000013,  //   nop
    32'h00000000   // an illegal instruction
  };

  logic                                      clk = 1'b0, rst_n = 1'b1;
  tl_h2d_t                                   request = '0;
  tl_d2h_t                                   response;
  edn_pkg::edn_req_t                         urnd_req;
  edn_pkg::edn_rsp_t                         urnd_rsp;
  prim_alert_pkg::alert_rx_t [NumAlerts-1:0] alert_rx;
  prim_alert_pkg::alert_tx_t [NumAlerts-1:0] alert_tx;
  lc_ctrl_pkg::lc_tx_t                       escalate = lc_ctrl_pkg::Off;
  int                                        words = 0, alerts[NumAlerts] = '{default: 0};
  int                                        skew = SkewCycles, pings = 0, wire_errors = 0;
  logic                                      ping = 1'b0;

  /* verilator lint_off PINMISSING */
  otbn #(
    .PqcEn                   (1'b0),
    .AlertAsyncOn            (AsyncOn),
    .AlertSkewCycles         (SkewCycles),
    .RegFile                 (0),
    .SecFixMaiOpSeq          (1'b1),
    .SecSkipUrndReseedAtStart(1'b1)
  ) u_otbn (
    .clk_i           (clk),
    .rst_ni          (rst_n),
    .clk_edn_i       (clk),
    .rst_edn_ni      (rst_n),
    .clk_otp_i       (clk),
    .rst_otp_ni      (rst_n),
    .tl_i            (request),
    .tl_o            (response),
    .alert_rx_i      (alert_rx),
    .alert_tx_o      (alert_tx),
    .lc_escalate_en_i(escalate),
    .lc_rma_req_i    (lc_ctrl_pkg::Off),
    .edn_urnd_o      (urnd_req),
    .edn_urnd_i      (urnd_rsp)
  );

  edn_model u_urnd (.clk_i(clk), .rst_ni(rst_n), .edn_i(urnd_req), .edn_o(urnd_rsp));

  for (genvar a = 0; a < NumAlerts; a++) begin : gen_alert
    logic                            alert, integ_fail, ping_ok;
    prim_alert_pkg::alert_rx_t       sent;
    prim_alert_pkg::alert_rx_t [7:1] earlier = {7{prim_alert_pkg::ALERT_RX_DEFAULT}};

    // One pair's n wire is late, and the other's p wire.
    always @(posedge clk) earlier <= {earlier[6:1], sent};
    always_comb begin
      alert_rx[a] = sent;
      if (AsyncOn[a]) alert_rx[a].ack_n = earlier[skew].ack_n;
      if (AsyncOn[a]) alert_rx[a].ping_p = earlier[skew].ping_p;
    end

    prim_alert_receiver #(
      .AsyncOn(AsyncOn[a])
    ) u_receiver (
      .clk_i       (clk),
      .rst_ni      (rst_n),
      .init_trig_i (prim_mubi_pkg::MuBi4False),
      .ping_req_i  (ping && AsyncOn[a]),
      .ping_ok_o   (ping_ok),
      .integ_fail_o(integ_fail),
      .alert_o     (alert),
      .alert_rx_o  (sent),
      .alert_tx_i  (alert_tx[a])
    );

    always @(posedge clk) if (alert) alerts[a] <= alerts[a] + 1;
    always @(posedge clk) if (ping_ok) pings <= pings + 1;
    always @(posedge clk) begin
      if (words > 0 && (integ_fail || !(^alert_tx[a]))) wire_errors <= wire_errors + 1;
    end

    OnlyAsyncWaits_A: assert property (@(posedge clk)
        words > 0 && $rose(alert_rx[a].ack_p) |=> alert_tx[a].alert_p == AsyncOn[a]);
  end

  logic [7:0] lane, last_lane = '0;
  int         operations = 0;
  assign lane = u_otbn.u_otbn_core.u_units.gen_mai.u_mai.take;

  always @(posedge clk) begin
    last_lane <= lane;
    if (lane != '0 && last_lane == '0) begin
      operations <= operations + 1;
      if (lane != 8'b1) $fatal(1, "the lanes begin at %b", lane);
    end
  end

  always #5 clk = !clk;
  always @(posedge clk) if (urnd_rsp.edn_ack) words <= words + 1;

  task automatic send(tl_a_op_e opcode, int address, logic [31:0] data);
    request.a_opcode          = opcode;
    request.a_size            = 2'd2;
    request.a_mask            = '1;
    request.a_address         = address;
    request.a_data            = data;
    request.a_user.instr_type = prim_mubi_pkg::MuBi4False;
    request.a_user.cmd_intg   = get_cmd_intg(request);
    request.a_user.data_intg  = get_data_intg(data);
    {request.a_valid, request.d_ready} = '1;
    @(negedge clk) request.a_valid = 1'b0;
  endtask

  task automatic settle_and_expect(int seeds, int recov, bit fatal);
    repeat (300) @(negedge clk);
    if (words != SeedWords * seeds) $fatal(1, "%0d words of seed", words);
    if (wire_errors != 0) $fatal(1, "an alert's wires disagree");
    if (alerts[AlertRecov] != recov) $fatal(1, "%0d recoverable alerts", alerts[AlertRecov]);
    if (fatal ? alerts[AlertFatal] < 2 : alerts[AlertFatal] != 0) begin
      $fatal(1, "%0d fatal alerts", alerts[AlertFatal]);
    end
  endtask

  initial begin
    #1 rst_n = 1'b0;
    #20 rst_n = 1'b1;
    settle_and_expect(.seeds(1), .recov(0), .fatal(0));

    foreach (Program[i]) send(PutFullData, 32'(OTBN_IMEM_OFFSET) + 4 * i, Program[i]);
    send(PutFullData, 4 * RegCmd, 32'(CmdExecute));
    settle_and_expect(.seeds(2), .recov(1), .fatal(0));
    if (operations != 4) $fatal(1, "%0d operations", operations);

    ping = 1'b1;
    for (int cycle = 0; cycle < 50 && pings == 0; cycle++) @(negedge clk);
    ping = 1'b0;
    if (pings != 1) $fatal(1, "no answer to a ping");

    send(PutFullData, 4 * RegCtrl, ctrl_t'{kept: KeptYes, wfi_enabled: 1'b1, default: '0});
    send(Get, 4 * RegCtrl, '0);
    if (response.d_data != 2) $fatal(1, "CTRL is %h", response.d_data);

    escalate = lc_ctrl_pkg::On;
    settle_and_expect(.seeds(3), .recov(1), .fatal(1));

    skew++;
    send(PutFullData, 4 * RegAlertTest, 1 << AlertRecov);
    repeat (50) @(negedge clk);
    if (wire_errors == 0) $fatal(1, "too great a skew goes unnoticed");
    $finish;
  end

endmodule
