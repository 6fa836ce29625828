// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Makes one unit's request. No operand of another's instruction passes, even in a glitch.

module otbn_unit_port
  import otbn_pkg::*;
  import otbn_unit_pkg::*;
(
  input  logic      selected_i,  // straight from a flop
  input  unit_req_t req_i,
  output unit_req_t req_o
);

  wide_intg_t wdr_a, wdr_b;
  logic [31:0] gpr_a, gpr_b;

  // SEC_CM: DATA_REG_SW.SCA
  prim_blanker #(ExtWLEN) u_wdr_a (
    .in_i(req_i.wdr_a), .en_i(selected_i || req_i.wipe), .out_o(wdr_a)
  );
  prim_blanker #(ExtWLEN) u_wdr_b (.in_i(req_i.wdr_b), .en_i(selected_i), .out_o(wdr_b));
  prim_blanker #(32) u_gpr_a (.in_i(req_i.gpr_a), .en_i(selected_i), .out_o(gpr_a));
  prim_blanker #(32) u_gpr_b (.in_i(req_i.gpr_b), .en_i(selected_i), .out_o(gpr_b));

  always_comb begin
    req_o       = req_i;
    req_o.wdr_a = wdr_a;
    req_o.wdr_b = wdr_b;
    req_o.gpr_a = gpr_a;
    req_o.gpr_b = gpr_b;
  end

endmodule
