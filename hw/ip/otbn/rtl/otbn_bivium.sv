// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Steps of the stream cipher Bivium B (Raddum, eSTREAM report 2006/039), with no state of its own.
//
// The state is two shift registers. Here each is a tape, oldest bit first, that grows as it is
// read: step n looks at the bits from n up, and appends one. No step needs any of the last 65 bits,
// so 64 are taken at once.

module otbn_bivium
  import otbn_urnd_pkg::*;
#(
  parameter int Steps = 1
) (
  input  bivium_t          state_i,
  output bivium_t          state_o,
  output logic [Steps-1:0] stream_o  // the first bit is bit 0
);

  localparam int LengthA = 93;
  localparam int LengthB = BiviumWidth - LengthA;
  localparam int Stride = 64;
  localparam int Length = (Steps + Stride - 1) / Stride * Stride;

  logic [LengthA+Length-1:0] a;
  logic [LengthB+Length-1:0] b;
  logic [Length-1:0] stream;

  always_comb begin
    {a, b} = '0;
    {a[LengthA-1:0], b[LengthB-1:0]} = {<<{state_i}};
    for (int n = 0; n < Length; n += Stride) begin
      logic [Stride-1:0] from_a, from_b;
      from_a = a[n+:Stride] ^ a[n+27+:Stride];
      from_b = b[n+:Stride] ^ b[n+15+:Stride];
      stream[n+:Stride]    = from_a ^ from_b;
      a[LengthA+n+:Stride] = from_b ^ (b[n+1+:Stride] & b[n+2+:Stride]) ^ a[n+24+:Stride];
      b[LengthB+n+:Stride] = from_a ^ (a[n+1+:Stride] & a[n+2+:Stride]) ^ b[n+6+:Stride];
    end
  end

  assign state_o  = {<<{a[Steps+:LengthA], b[Steps+:LengthB]}};
  assign stream_o = stream[Steps-1:0];

  logic unused_stream;
  assign unused_stream = ^stream;

endmodule
