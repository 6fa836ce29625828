// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// Bit j of field k is bit k * Width + j of the bytes, both ways, and all other bits are zero.
module packing_proof #(
  parameter int Lanes = 8,
  parameter int Width = 1
) (
  input  logic [255:0] data_i,
  output logic         bad_o
);

  import otbn_pqc_bytes_pkg::*;
  localparam format_t Format = format_of(Lanes == 16, 5'(Width));

  logic [255:0] joined, wanted_joined;
  logic [191:0] spread, wanted_spread;

  otbn_pqc_pack u_pack (
    .format_i(Format),
    .lanes_i (data_i),
    .bytes_o (joined)
  );

  otbn_pqc_unpack u_unpack (
    .format_i(Format),
    .bytes_i (data_i[191:0]),
    .lanes_o (spread)
  );

  always_comb begin
    wanted_joined = '0;
    wanted_spread = '0;
    for (int i = 0; i < Lanes * Width; i++) begin
      wanted_joined[i] = data_i[i/Width*256/Lanes+i%Width];
      wanted_spread[i/Width*192/Lanes+i%Width] = data_i[i];
    end
  end

  assign bad_o = joined != wanted_joined || spread != wanted_spread;

endmodule
