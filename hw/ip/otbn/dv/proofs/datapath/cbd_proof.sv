// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// Each count, less eta, is the coefficient of SamplePolyCBD (FIPS 203, algorithm 8).
module cbd_proof #(
  parameter int Eta = 2
) (
  input  logic [95:0] chunk_i,
  output logic        bad_o
);

  logic [15:0][11:0] counts;

  otbn_pqc_cbd u_cbd (
    .ctrl_i  ('{eta_2: Eta == 2, eta_3: Eta == 3}),
    .chunk_i,
    .counts_o(counts)
  );

  always_comb begin
    bad_o = 1'b0;
    for (int i = 0; i < 16; i++) begin
      bad_o |= int'(counts[i]) - Eta !=
               $countones(chunk_i[2*i*Eta+:Eta]) - $countones(chunk_i[(2*i+1)*Eta+:Eta]);
    end
  end

endmodule
