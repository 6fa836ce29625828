// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// The centred binomial distribution: 16 coefficients, each plus eta so that none is negative.
//
// x - y + eta counts the ones among the bits of x and the zeros among those of y. The lanes' adders
// then add q - eta.
module otbn_pqc_cbd
  import otbn_pqc_ctrl_pkg::*;
(
  input  cbd_ctrl_t         ctrl_i,
  input  logic [95:0]       chunk_i,
  output logic [15:0][11:0] counts_o
);

  for (genvar i = 0; i < 16; i++) begin : gen_lanes
    // SEC_CM: PQC.DATA_REG.SCA
    logic [5:0] bits;
    assign bits = (6'(chunk_i[4*i+:4] ^ 4'b1100) & {6{ctrl_i.eta_2}}) |
                  ((chunk_i[6*i+:6] ^ 6'b111000) & {6{ctrl_i.eta_3}});
    assign counts_o[i] = {9'b0, 3'($countones(bits))};
  end

endmodule
