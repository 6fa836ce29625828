// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Enables the write of the chosen register, and checks that no other than `addr_i` gets one.

`include "prim_assert.sv"

module otbn_write_select #(
  parameter int AddrWidth = 5
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  logic                    en_i,
  input  logic [2**AddrWidth-1:0] chosen_i,
  input  logic [AddrWidth-1:0]    addr_i,
  output logic [2**AddrWidth-1:0] select_o,
  output logic                    err_o
);

  localparam int Count = 2 ** AddrWidth;

  logic [Count-1:0] enabled;
  prim_blanker #(Count) u_enable (.in_i(chosen_i), .en_i, .out_o(enabled));

  // The buffer keeps synthesis from proving the check redundant.
  prim_buf #(
    .Width(Count)
  ) u_anchor (
    .in_i (enabled),
    .out_o(select_o)
  );

  prim_onehot_check #(
    .AddrWidth(AddrWidth)
  ) u_check (
    .clk_i,
    .rst_ni,
    .oh_i(select_o),
    .addr_i,
    .en_i,
    .err_o
  );

  `ASSERT_PRIM_ONEHOT_ERROR_TRIGGER_ERR(Select_A, u_check, err_o)

endmodule
