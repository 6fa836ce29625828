// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// While no instruction of the extension executes and nothing is wiped, no operand and no stored
// secret reaches a unit of its execute stage, whatever its registers hold.
module idle_proof
  import otbn_pqc_pkg::*;
  import otbn_pqc_ctrl_pkg::*;
(
  input  logic         clock_i,
  input  pqc_req_t     req_i,
  input  pqc_mul_rsp_t products_i,
  output logic         bad_o
);

  pqc_req_t     req;
  pqc_rsp_t     rsp;
  factors_req_t factors_req;
  factors_rsp_t factors_rsp;
  pqc_mul_req_t factors;

  always_comb begin
    req = req_i;
    {req.valid, req.go, req.wipe} = '0;
  end

  otbn_pqc_factors u_factors (
    .clk_i       (clock_i),
    .wdr_a_i     (req.wdr_a),
    .wdr_b_i     (req.wdr_b),
    .dmem_rdata_i(req.dmem_rdata),
    .req_i       (factors_req),
    .rsp_o       (factors_rsp),
    .mul_req_o   (factors)
  );

  otbn_pqc u_pqc (
    .clk_i    (clock_i),
    .rst_ni   (1'b1),
    .req_i    (req),
    .rsp_o    (rsp),
    .advance_i(1'b1),
    .factors_o(factors_req),
    .factors_i(factors_rsp),
    .mul_rsp_i(products_i)
  );

  logic [7:0] comparing;
  for (genvar i = 0; i < 8; i++) begin : gen_words
    assign comparing[i] = |u_pqc.u_vector.gen_words[i].a;
  end

  assign bad_o = |{
    u_factors.twiddles, u_factors.u_operands.words, factors, factors_rsp,
    comparing, u_pqc.u_vector.lower, u_pqc.u_vector.upper,
    u_pqc.u_sponge.window, u_pqc.rotated, u_pqc.chunk, u_pqc.sampled, u_pqc.cbd_counts,
    rsp.wdr_wdata, rsp.gpr_wdata, rsp.store_data
  };

endmodule
