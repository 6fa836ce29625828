// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The wide registers: two read ports, and two banks with a write port each.

`include "prim_assert.sv"

module otbn_rf_bignum
  import otbn_pkg::*;
  import otbn_ctrl_pkg::*;
#(
  parameter bit Ram = 1'b0  // for an FPGA. `clear_i` must then stay zero
) (
  input  logic clk_i,
  input  logic rst_ni,

  // Ports a and b. One that is not enabled reads zero.
  input  reg_ref_t   [1:0] read_next_i,
  input  reg_ref_t   [1:0] read_i,  // what read_next_i was, from a source of its own
  output wide_intg_t [1:0] rdata_o,

  input  reg_ref_t   [1:0] write_next_i,  // the only register that each bank may write next
  input  wdr_write_t [1:0] write_i,
  input  logic       [1:0] clear_i,       // write all of w0 to w15, or of w16 to w31
  input  wdr_t       [1:0] wdata_i,

  output logic [1:0] intg_err_o,  // of each read port
  output logic       state_err_o
);

  wdr_t [1:0] stored;

  if (Ram) begin : gen_ram
    otbn_wdr_ram u_regs (.*, .rdata_o(stored));

    logic unused;
    assign unused = ^{write_next_i, clear_i};
  end else begin : gen_flops
    otbn_wdr_flops u_regs (.*, .rdata_o(stored));
  end

  // The check bits that go on with the words are those that the stored ones are tested against.
  // SEC_CM: RF_BIGNUM.DATA_REG_SW.INTEGRITY
  for (genvar port = 0; port < 2; port++) begin : gen_checks
    otbn_intg_enc u_enc (.data_i(wdr_data(stored[port])), .data_o(rdata_o[port]));
    assign intg_err_o[port] = read_i[port].en && to_wdr(rdata_o[port]) != stored[port];
  end

  for (genvar bank = 0; bank < 2; bank++) begin : gen_banks
    `ASSERT(WriteIsInItsBank_A, |write_i[bank].quarters |-> wdr_bank(write_i[bank].addr) == bank)
  end

endmodule
