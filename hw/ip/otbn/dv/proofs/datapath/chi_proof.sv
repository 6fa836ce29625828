// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The four terms of a masked row make chi of that row (FIPS 202, Algorithm 4), or the row itself in
// the pass that only masks it afresh.
module chi_proof (
  input  logic            stage_i,
  input  logic            chi_i,
  input  logic [1:0][4:0] state_i,
  input  logic [4:0]      random_i,
  output logic            bad_o
);

  logic [1:0][4:0] own, crossed;
  logic [4:0] row, wanted;
  assign row = state_i[0] ^ state_i[1];

  otbn_mk_chi #(
    .Planes(1)
  ) u_chi (
    .clk_i(stage_i), .en_i(1'b1), .chi_i, .state_i, .random_i, .own_o(own), .crossed_o(crossed),
    .parity_o()
  );

  for (genvar x = 0; x < 5; x++) begin : gen_bits
    assign wanted[x] = row[x] ^ (chi_i && !row[(x+1)%5] && row[(x+2)%5]);
  end

  assign bad_o = (own[0] ^ own[1] ^ crossed[0] ^ crossed[1]) != wanted;

endmodule
