// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// One alert channel. The two wires of a pair that crosses clocks may change up to SkewCycles
// apart. The older prim_alert_sender allows exactly one cycle, so for any other number the pairs
// are lined up here, and it sees them as synchronous.

`include "otbn_prim_version.svh"

module otbn_alert_sender #(
  parameter bit          AsyncOn    = 1'b1,
  parameter int unsigned SkewCycles = 1,
  parameter bit          IsFatal    = 1'b0
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  logic test_i,
  input  logic req_i,

  input  prim_alert_pkg::alert_rx_t rx_i,
  output prim_alert_pkg::alert_tx_t tx_o
);

`ifdef OTBN_NEWER_PRIM
  localparam bit LineUp = 1'b0;
`else
  localparam bit LineUp = AsyncOn && SkewCycles != 1;
`endif

  logic [1:0][1:0] pairs_in, pairs;  // {p, n} of the ping and of the acknowledgement
  assign pairs_in = rx_i;

  for (genvar i = 0; i < 2; i++) begin : gen_pair
    if (LineUp) begin : gen_line_up
      localparam logic [1:0] Low = 2'b01;
      localparam int CountWidth = prim_util_pkg::vbits(SkewCycles + 1);

      logic [1:0]            synced, last_q;
      logic [CountWidth-1:0] equal_q;  // for how many cycles the wires have been equal
      logic                  waiting;

      prim_flop_2sync #(
        .Width     (2),
        .ResetValue(Low)
      ) u_sync (
        .clk_i, .rst_ni, .d_i(pairs_in[i]), .q_o(synced)
      );

      assign waiting  = synced[0] == synced[1] && equal_q != CountWidth'(SkewCycles);
      assign pairs[i] = waiting ? last_q : synced;

      always_ff @(posedge clk_i or negedge rst_ni) begin
        if (!rst_ni) begin
          last_q  <= Low;
          equal_q <= '0;
        end else begin
          last_q  <= pairs[i];
          equal_q <= synced[0] == synced[1] ? equal_q + CountWidth'(waiting) : '0;
        end
      end
    end else begin : gen_direct
      assign pairs[i] = pairs_in[i];
    end
  end

  logic unused_ack, unused_state;

  prim_alert_sender #(
`ifdef OTBN_NEWER_PRIM
    .SkewCycles(SkewCycles),
`endif
    .AsyncOn   (AsyncOn && !LineUp),
    .IsFatal   (IsFatal)
  ) u_prim (
    .clk_i,
    .rst_ni,
    .alert_test_i (test_i),
    .alert_req_i  (req_i),
    .alert_ack_o  (unused_ack),
    .alert_state_o(unused_state),
    .alert_rx_i   (pairs),
    .alert_tx_o   (tx_o)
  );

endmodule
