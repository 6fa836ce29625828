// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// The part of the extension that feeds the multiplier array: TW and the choice of operands.
//
// It stands beside otbn_pqc instead of inside it because it begins the core's longest path. As a
// module of its own it is mapped for speed, while otbn_pqc, which has time to spare, is mapped for
// area.
module otbn_pqc_factors
  import otbn_pqc_pkg::*;
  import otbn_pqc_lanes_pkg::*;
  import otbn_pqc_ctrl_pkg::*;
(
  input  logic         clk_i,

  input  pqc_row_t     wdr_a_i,
  input  logic [255:0] wdr_b_i,
  input  pqc_row_t     dmem_rdata_i,

  input  factors_req_t req_i,
  output factors_rsp_t rsp_o,

  output pqc_mul_req_t mul_req_o
);

  // SEC_CM: PQC.DATA_REG.SCA
  factors_ctrl_t ctrl;
  assign ctrl = req_i.valid ? req_i.ctrl : '0;

  vector_t twiddles;

  otbn_pqc_twiddle u_twiddle (
    .clk_i,
    .ctrl_i    (ctrl.twiddle),
    .kem_i     (ctrl.operands.kem),
    .write_i   (req_i.write_tw),
    .wdr_i     (wdr_a_i),
    .load_i    (req_i.load_tw),
    .dmem_rdata_i,
    .twiddles_o(twiddles),
    .hints_o   (rsp_o.hints),
    .intg_err_o(rsp_o.intg_err)
  );

  otbn_pqc_operands u_operands (
    .ctrl_i         (ctrl.operands),
    .wdr_a_i        (otbn_pkg::strip_intg(wdr_a_i)),
    .wdr_b_i,
    .twiddles_i     (twiddles),
    .left_o         (mul_req_o.x),
    .right_o        (mul_req_o.y),
    .addend_o       (rsp_o.addend),
    .second_addend_o(rsp_o.second_addend)
  );

  assign mul_req_o.en    = ctrl.operands.kem || ctrl.operands.dsa;
  assign mul_req_o.split = ctrl.operands.kem;

endmodule
