// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// The general vector instructions that the stock ALU cannot do: bn.cmpltv, bn.anyv, bn.broadcast.
module otbn_pqc_vector
  import otbn_pqc_ctrl_pkg::*;
(
  input  vector_ctrl_t     ctrl_i,
  input  logic [7:0][31:0] wdr_a_i,
  input  logic [7:0][31:0] wdr_b_i,
  input  logic [31:0]      gpr_a_i,
  input  logic [31:0]      gpr_b_i,
  output logic [7:0][31:0] result_o,
  output logic             any_lane_o
);

  // x < y for each half of a word. A 32-bit lane has its verdict in both.
  function automatic logic [1:0] less(logic [31:0] x, logic [31:0] y, logic lanes_16h);
    logic low, high;
    low  = x[15:0] < y[15:0];
    high = {x[31:16], 1'b0} < {y[31:16], low && !lanes_16h};
    return {high, lanes_16h ? low : high};
  endfunction

  // SEC_CM: PQC.DATA_REG.SCA
  logic [31:0] lower, upper, broadcast;
  assign lower = (ctrl_i.lanes_16h ? {2{gpr_a_i[15:0]}} : gpr_a_i) & {32{ctrl_i.in_range}};
  assign upper = (ctrl_i.lanes_16h ? {2{gpr_b_i[15:0]}} : gpr_b_i) & {32{ctrl_i.in_range}};
  assign broadcast = gpr_a_i & {32{ctrl_i.broadcast}};

  logic [7:0][31:0] wdr_a, wdr_b;
  prim_blanker #(256) u_a (.in_i(wdr_a_i), .en_i(ctrl_i.less || ctrl_i.in_range), .out_o(wdr_a));
  prim_blanker #(256) u_b (.in_i(wdr_b_i), .en_i(ctrl_i.less), .out_o(wdr_b));

  logic [7:0][1:0] in_range;
  for (genvar i = 0; i < 8; i++) begin : gen_words
    logic [1:0] below, mask;
    assign below = less(wdr_a[i], upper | wdr_b[i], ctrl_i.lanes_16h);
    assign in_range[i] = below & ~less(wdr_a[i], lower, ctrl_i.lanes_16h);
    assign mask = below & {2{ctrl_i.less}};
    assign result_o[i] = {{16{mask[1]}}, {16{mask[0]}}} | broadcast;
  end

  assign any_lane_o = ctrl_i.in_range && in_range != '0;

endmodule
