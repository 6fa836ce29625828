// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// One round of Keccak-f[1600] (FIPS 202, section 3). Lane (x, y) is word x + 5 * y.
//
// It stands in for prim_keccak, which Verilator does not elaborate, and works on whole lanes, which
// keeps simulation quick.
module otbn_pqc_keccak_round
  import otbn_keccak_pkg::*;
(
  input  logic [4:0]        round_i,
  input  logic [24:0][63:0] state_i,
  output logic [24:0][63:0] state_o
);

  logic [4:0][63:0] parity;
  logic [63:0] effect[5], moved[25];
  assign parity = column_parities(state_i);

  for (genvar x = 0; x < 5; x++) begin : gen_theta
    assign effect[x] = parity[(x+4)%5] ^ rotate_left(parity[(x+1)%5], 6'd1);
  end

  for (genvar i = 0; i < 25; i++) begin : gen_lanes
    localparam int Plane = i - i % 5;
    localparam int Destination = after_pi(i);
    assign moved[Destination] = rotate_left(state_i[i] ^ effect[i%5], RhoOffset[i]);
    assign state_o[i] = moved[i] ^ (~moved[Plane+(i+1)%5] & moved[Plane+(i+2)%5]) ^
                        (i == 0 ? round_constant(round_i) : '0);
  end

endmodule
