// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// Joins the low bits of a register's lanes. Zero above the last field, and if there is no format.
module otbn_pqc_pack
  import otbn_pqc_bytes_pkg::*;
(
  input  format_t      format_i,
  input  logic [255:0] lanes_i,
  output logic [255:0] bytes_o
);

  logic [255:0] joined[NumFormats];

  for (genvar f = 0; f < NumFormats; f++) begin : gen_formats
    localparam int Lanes = f < NumFormats16h ? 16 : 8;
    localparam int Width = FormatWidth[f];
    always_comb begin
      joined[f] = '0;
      for (int i = 0; i < Lanes; i++) joined[f][Width*i+:Width] = lanes_i[256/Lanes*i+:Width];
    end
  end

  otbn_wide_mux #(
    .Inputs(NumFormats)
  ) u_mux (
    .in_i (joined),
    .sel_i(format_i),
    .out_o(bytes_o)
  );

endmodule
