// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// While no instruction of the extension executes and nothing is wiped, no operand and no stored
// secret reaches a part of its execute stage, whatever its registers hold. Nor does any pass
// the port of another unit.
module idle_proof
  import otbn_unit_pkg::*;
(
  input  logic                 clock_i,
  input  unit_req_t            req_i,
  input  unit_step_t           step_i,
  input  otbn_pkg::wide_intg_t dmem_rdata_i,
  output logic                 bad_o
);

  unit_req_t req, blanked;
  unit_rsp_t rsp;

  always_comb begin
    req      = req_i;
    req.wipe = 1'b0;
  end

  otbn_unit_port u_port (.selected_i(1'b0), .req_i(req), .req_o(blanked));

  otbn_pqc u_pqc (
    .clk_i    (clock_i),
    .rst_ni   (1'b1),
    .ctrl_i   ('0),
    .req_i    (req),
    .step_i,
    .rsp_o    (rsp),
    .dmem_rdata_i,
    .guest_i  ('0)
  );

  assign bad_o = |{
    blanked.wdr_a, blanked.wdr_b, blanked.gpr_a, blanked.gpr_b,
    u_pqc.twiddles, u_pqc.u_operands.words, u_pqc.left, u_pqc.right,
    u_pqc.addend, u_pqc.second_addend, u_pqc.hints,
    u_pqc.u_sponge.window, u_pqc.rotated, u_pqc.chunk, u_pqc.sampled, u_pqc.cbd_counts,
    rsp.wdr_wdata, rsp.gpr_wdata, rsp.store_data
  };

endmodule
