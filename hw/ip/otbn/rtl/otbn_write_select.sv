// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Turns a register number into write enables, and checks that no other register gets one.

`include "prim_assert.sv"

module otbn_write_select #(
  parameter int AddrWidth = 5
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  logic                    en_i,
  input  logic [AddrWidth-1:0]    addr_i,
  output logic [2**AddrWidth-1:0] select_o,
  output logic                    err_o
);

  localparam int Count = 2 ** AddrWidth;

  // The buffer keeps synthesis from proving the check redundant.
  prim_buf #(
    .Width(Count)
  ) u_anchor (
    .in_i (Count'(en_i) << addr_i),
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
