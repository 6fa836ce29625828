// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// One share of the masked Keccak state, with all that is linear. It never sees the other share.
//
// A pass shifts each lane down by a quarter, four times. The quarter that leaves goes through chi
// and comes back on top, and goes through theta as it moves on. A fifth cycle does rho and pi:
//
//     chi --> [ quarter 3 ] --+--> theta --> [ quarter 2 ] --> [ quarter 1 ] --> [ quarter 0 ] --.
//      ^   chi's cross terms -'                                                                  |
//      `-----------------------------------------------------------------------------------------'
//
// Theta needs the parity of the slice below. For a quarter's lowest slice that was kept from the
// cycle before, but for slice 0 it is that of slice 63, which is added in the fifth cycle.

module otbn_mk_share
  import otbn_pkg::*;
  import otbn_keccak_pkg::*;
  import otbn_masked_pkg::*;
(
  input  logic clk_i,

  input  logic shift_i,
  input  logic theta_i,
  input  logic rho_i,
  input  logic clear_i,

  output logic [24:0][15:0] leaving_o,
  input  logic [24:0][15:0] own_i,
  input  logic [24:0][15:0] crossed_i,

  // The written rows become the XOR of the open row and `xor_i`.
  input  logic [KeccakRows-1:0] open_i,
  input  logic [KeccakRows-1:0] write_i,
  input  wide_t                 xor_i,
  output wide_t                 row_o
);

  logic [24:0][63:0] state_q;
  logic [4:0] below_q;

  logic [15:0] top[25], parity[5], effect[5];
  logic [63:0] settled[25], moved[25];

  for (genvar x = 0; x < 5; x++) begin : gen_columns
    assign parity[x] = (top[x] ^ top[x+5] ^ top[x+10] ^ top[x+15] ^ top[x+20]) & {16{theta_i}};
    assign effect[x] = parity[(x+4)%5] ^ {parity[(x+1)%5][14:0], below_q[(x+1)%5]};
    always_ff @(posedge clk_i) below_q[x] <= parity[x][15] && shift_i && !clear_i;
  end

  wide_t rows[KeccakRows], written;
  for (genvar r = 0; r < KeccakRows; r++) begin : gen_rows
    localparam int Lanes = r < KeccakRows - 1 ? 4 : 1;
    assign rows[r] = WLEN'(state_q[4*r+:Lanes]);
  end

  otbn_wide_mux #(
    .Inputs(KeccakRows)
  ) u_row_mux (
    .in_i (rows),
    .sel_i(open_i),
    .out_o(row_o)
  );

  assign written = row_o ^ xor_i;

  for (genvar i = 0; i < 25; i++) begin : gen_lanes
    localparam int Destination = after_pi(i);
    logic permutes, holds;

    assign leaving_o[i]       = state_q[i][15:0];
    assign top[i]             = state_q[i][63:48] ^ crossed_i[i];
    assign settled[i]         = {top[i] ^ effect[i%5], state_q[i][47:1],
                                 state_q[i][0] ^ (parity[(i+1)%5][15] && rho_i)};
    assign moved[Destination] = rotate_left(settled[i], RhoOffset[i]);

    assign permutes = !clear_i && !write_i[i/4];
    assign holds    = permutes && !shift_i && !rho_i;

    always_ff @(posedge clk_i) begin
      state_q[i] <= ({own_i[i], settled[i][63:16]} & {64{permutes && shift_i}}) |
                    (moved[i] & {64{permutes && rho_i}}) | (settled[i] & {64{holds}}) |
                    (written[64*(i%4)+:64] & {64{write_i[i/4]}});
    end
  end

endmodule
