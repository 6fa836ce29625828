// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Guards a register against a flipped bit, for two XOR gates a bit. It stores the parity of what
// the register takes, and compares it in each cycle with that of what the register holds.
//
// The verdict is stored before it leaves. So the register may hold one share of a secret, but no
// more than one: the gates here see all of its bits together.

module otbn_parity #(
  parameter int               Width      = 1,
  // Bit i counts towards parity bit i % Bits. More of them make the trees shallower.
  parameter int               Bits       = 1,
  parameter logic [Width-1:0] ResetValue = '0
) (
  input  logic             clk_i,
  input  logic             rst_ni,  // as the register's, or 1 if it has none
  input  logic             en_i,
  input  logic [Width-1:0] d_i,
  input  logic [Width-1:0] q_i,
  output logic             err_o    // the cycle before had a wrong parity
);

  localparam int Padded = Bits << $clog2((Width + Bits - 1) / Bits);

  function automatic logic [Bits-1:0] parity(logic [Width-1:0] value);
    logic [Padded-1:0] folded = Padded'(value);
    if (Bits == 1) return Bits'(^value);
    for (int half = Padded / 2; half >= Bits; half /= 2) folded ^= folded >> half;
    return folded[Bits-1:0];
  endfunction

  logic [Bits-1:0] parity_q;
  logic verdict_q;

  prim_flop_en #(
    .Width     (Bits),
    .ResetValue(parity(ResetValue))
  ) u_stored (
    .clk_i, .rst_ni, .en_i, .d_i(parity(d_i)), .q_o(parity_q)
  );

  prim_flop u_verdict (.clk_i, .rst_ni, .d_i(parity(q_i) != parity_q), .q_o(verdict_q));

  assign err_o = verdict_q;

endmodule
