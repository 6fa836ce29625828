// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The wide registers as flops.
//
// Each port is told its register a cycle ahead. Its select lines then come straight from flops, so
// it never meets the bits of another register, even in a glitch.

module otbn_wdr_flops
  import otbn_pkg::*;
  import otbn_ctrl_pkg::*;
(
  input  logic clk_i,
  input  logic rst_ni,

  // As those of otbn_rf_bignum.
  input  reg_ref_t   [1:0] read_next_i,
  input  reg_ref_t   [1:0] read_i,
  output wdr_t       [1:0] rdata_o,
  input  reg_ref_t   [1:0] write_next_i,
  input  wdr_write_t [1:0] write_i,
  input  logic       [1:0] clear_i,
  input  wdr_t       [1:0] wdata_i,
  output logic             state_err_o
);

  localparam int BankSize = NumWdr / 2;

  wdr_t regs_q[NumWdr];
  logic [1:0] read_select_err, write_select_err;

  for (genvar port = 0; port < 2; port++) begin : gen_read
    logic [NumWdr-1:0] select_q;

    prim_flop #(NumWdr) u_select (
      .clk_i,
      .rst_ni,
      .d_i(NumWdr'(read_next_i[port].en) << read_next_i[port].addr),
      .q_o(select_q)
    );

    // SEC_CM: DATA_REG_SW.SCA
    otbn_wide_mux #(
      .Width ($bits(wdr_t)),
      .Inputs(NumWdr)
    ) u_mux (
      .in_i (regs_q),
      .sel_i(select_q),
      .out_o(rdata_o[port])
    );

    assign read_select_err[port] = select_q != NumWdr'(read_i[port].en) << read_i[port].addr;
  end

  // Within a bank, the upper four bits of a register's number identify it.
  logic [1:0][BankSize-1:0] write_select;

  for (genvar bank = 0; bank < 2; bank++) begin : gen_write
    logic unused_addr;
    assign unused_addr = write_i[bank].addr[0] ^ write_next_i[bank].addr[0];

    // After reset, the wipe begins at w0.
    logic [BankSize-1:0] chosen_q;
    prim_flop #(
      .Width     (BankSize),
      .ResetValue(BankSize'(wdr_bank('0) == 1'(bank)))
    ) u_chosen (
      .clk_i,
      .rst_ni,
      .d_i(BankSize'(write_next_i[bank].en) << write_next_i[bank].addr[4:1]),
      .q_o(chosen_q)
    );

    // SEC_CM: RF_BIGNUM.DATA_REG_SW.GLITCH_DETECT
    otbn_write_select #(
      .AddrWidth($clog2(BankSize))
    ) u_select (
      .clk_i,
      .rst_ni,
      .en_i    (|write_i[bank].quarters),
      .chosen_i(chosen_q),
      .addr_i  (write_i[bank].addr[4:1]),
      .select_o(write_select[bank]),
      .err_o   (write_select_err[bank])
    );
  end

  for (genvar i = 0; i < NumWdr; i++) begin : gen_regs
    localparam bit Bank = wdr_bank(reg_addr_t'(i));

    always_ff @(posedge clk_i) begin
      if (clear_i[i/(NumWdr/2)]) begin
        regs_q[i] <= wdata_i[Bank];
      end else if (write_select[Bank][i/2]) begin
        for (int q = 0; q < 4; q++) begin
          if (write_i[Bank].quarters[q]) regs_q[i][q] <= wdata_i[Bank][q];
        end
      end
    end
  end

  assign state_err_o = |{read_select_err, write_select_err};

endmodule
