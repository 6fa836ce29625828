// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// Spreads fields over the lanes, zero-extended. Zero if there is no format.
module otbn_pqc_unpack
  import otbn_pqc_bytes_pkg::*;
(
  input  format_t      format_i,
  input  logic [191:0] bytes_i,
  // A vector_t.
  output logic [191:0] lanes_o
);

  logic [191:0] spread[NumFormats];

  for (genvar f = 0; f < NumFormats; f++) begin : gen_formats
    localparam int Lanes = f < NumFormats16h ? 16 : 8;
    localparam int Width = FormatWidth[f];
    always_comb begin
      spread[f] = '0;
      if (format_i[f]) begin
        for (int i = 0; i < Lanes; i++) spread[f][192/Lanes*i+:Width] = bytes_i[Width*i+:Width];
      end
    end
  end

  always_comb begin
    lanes_o = '0;
    for (int f = 0; f < NumFormats; f++) lanes_o |= spread[f];
  end

endmodule
