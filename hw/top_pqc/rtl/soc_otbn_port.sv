// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Puts OTBN on the system's bus: turns requests into TL-UL, and gates OTBN's clock while it has
// nothing to do. The gate also spares the simulation most of its work in those cycles.
module soc_otbn_port
  import soc_pkg::*;
  import tlul_pkg::*;
(
  input  logic        clk_i,
  input  logic        rst_ni,
  input  bus_req_t    req_i,
  input  logic [31:0] glitch_i,
  output logic [31:0] rdata_o,
  output logic        error_o,
  output logic        bad_read_o,  // the data came with wrong check bits

  input  logic                  wake_i,  // OTBN must see one of its other inputs
  input  prim_mubi_pkg::mubi4_t idle_i,
  output logic                  clk_o,
  output tl_h2d_t               tl_o,
  input  tl_d2h_t               tl_i
);

  always_comb begin
    tl_o = '0;
    tl_o.d_ready = 1'b1;
    if (req_i.valid) begin
      tl_o.a_valid = 1'b1;
      tl_o.a_opcode = !req_i.write ? Get : &req_i.mask ? PutFullData : PutPartialData;
      tl_o.a_size = 2'd2;
      tl_o.a_address = OtbnBase | req_i.addr;
      tl_o.a_mask = req_i.write ? req_i.mask : '1;
      tl_o.a_data = req_i.write ? req_i.data ^ glitch_i : '0;
      tl_o.a_user.instr_type = prim_mubi_pkg::MuBi4False;
      tl_o.a_user.cmd_intg = get_cmd_intg(tl_o);
      tl_o.a_user.data_intg = get_data_intg(tl_o.a_data);
    end
  end

  // The clock runs on for long enough to finish an alert's handshake or a key's refresh.
  logic [5:0] linger_q;
  logic [31:0] glitch_q;
  logic reading_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      linger_q <= '1;
      glitch_q <= '0;
      reading_q <= 1'b0;
    end else begin
      glitch_q <= glitch_i;
      reading_q <= req_i.valid && !req_i.write;
      if (req_i.valid || wake_i || idle_i != prim_mubi_pkg::MuBi4True) linger_q <= '1;
      else if (linger_q != '0) linger_q <= linger_q - 1;
    end
  end

  prim_clock_gating u_gate (
    .clk_i,
    .en_i     (req_i.valid || linger_q != '0),
    .test_en_i(1'b0),
    .clk_o
  );

  assign rdata_o = tl_i.d_data ^ glitch_q;
  assign error_o = tl_i.d_valid && tl_i.d_error;
  assign bad_read_o = reading_q && tl_i.d_user.data_intg != get_data_intg(tl_i.d_data);

  // The system's bus cannot wait. The macros of prim_assert.sv would be empty in its model.
  AnswersInOneCycle_A: assert property (@(posedge clk_i) req_i.valid && rst_ni |=> tl_i.d_valid);

  logic unused_fields;
  assign unused_fields = ^tl_i;

endmodule
