// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Binds the abstract prim_xnor2 to its generic implementation.

module prim_xnor2 #(
  parameter int Width = 1
) (
  input  logic [Width-1:0] in0_i,
  input  logic [Width-1:0] in1_i,
  output logic [Width-1:0] out_o
);

  prim_generic_xnor2 #(.Width(Width)) u_generic (.in0_i, .in1_i, .out_o);

endmodule
