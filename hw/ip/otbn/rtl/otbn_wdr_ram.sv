// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The wide registers, written so that an FPGA's tools make RAM of them: each quarter of a bank is a
// memory with one write port and two asynchronous read ports.
//
// A RAM decodes its addresses itself, so nothing here checks the write enables or keeps glitches
// from passing through other registers.

module otbn_wdr_ram
  import otbn_pkg::*;
  import otbn_ctrl_pkg::*;
(
  input  logic clk_i,
  input  logic rst_ni,

  // As those of otbn_rf_bignum.
  input  reg_ref_t   [1:0] read_next_i,
  input  reg_ref_t   [1:0] read_i,
  output wdr_t       [1:0] rdata_o,
  input  wdr_write_t [1:0] write_i,
  input  wdr_t       [1:0] wdata_i,
  output logic             state_err_o
);

  reg_ref_t [1:0] read_q;
  wdr_t [1:0][1:0] rows;  // by port, then by bank
  logic [1:0] read_err;

  prim_flop #($bits(read_q)) u_read (.clk_i, .rst_ni, .d_i(read_next_i), .q_o(read_q));

  // Within a bank, the upper four bits of a register's number identify it.
  for (genvar bank = 0; bank < 2; bank++) begin : gen_banks
    logic unused_addr;
    assign unused_addr = write_i[bank].addr[0];

    for (genvar q = 0; q < 4; q++) begin : gen_quarters
      wdr_quarter_t ram_q[NumWdr/2];

      always_ff @(posedge clk_i) begin
        if (write_i[bank].quarters[q]) ram_q[write_i[bank].addr[4:1]] <= wdata_i[bank][q];
      end

      for (genvar port = 0; port < 2; port++) begin : gen_ports
        assign rows[port][bank][q] = ram_q[read_q[port].addr[4:1]];
      end
    end
  end

  for (genvar port = 0; port < 2; port++) begin : gen_read
    assign rdata_o[port]  = read_q[port].en ? rows[port][wdr_bank(read_q[port].addr)] : '0;
    assign read_err[port] = (read_q[port].en || read_i[port].en) && read_q[port] != read_i[port];
  end

  assign state_err_o = |read_err;

endmodule
