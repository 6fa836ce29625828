// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// Any accepted slot goes to `first_i` plus the number accepted before it, modulo 16.
module compact_proof (
  input  logic [15:0][11:0] slots_i,
  input  logic [15:0]       accept_i,
  input  logic [3:0]        first_i,
  output logic              bad_o
);

  logic [15:0][11:0] placed;

  otbn_pqc_compact u_compact (
    .slots_i,
    .accept_i,
    .first_i,
    .slots_o(placed)
  );

  always_comb begin
    logic [3:0] place;
    place = first_i;
    bad_o = 1'b0;
    for (int i = 0; i < 16; i++) begin
      bad_o |= accept_i[i] && placed[place] != slots_i[i];
      place += 4'(accept_i[i]);
    end
  end

endmodule
