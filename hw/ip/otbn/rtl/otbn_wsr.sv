// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// A unit's wide register, with check bits. It may hold a share: no value that is meant for another
// register reaches its flops, and its own reaches the read bus only when it is read.

module otbn_wsr
  import otbn_pkg::*;
(
  input  logic clk_i,

  // By an instruction or a wipe.
  input  logic       write_i,
  input  wide_intg_t wdata_i,

  // By the unit, a word at a time. This wins.
  input  logic [BaseWordsPerWLEN-1:0] update_i,
  input  wide_intg_t                  update_data_i,

  input  logic       read_i,
  output wide_intg_t rdata_o,
  output wide_intg_t value_o
);

  wide_intg_t wdata, wsr_q;

  // SEC_CM: DATA_REG_SW.SCA
  prim_blanker #(ExtWLEN) u_write (.in_i(wdata_i), .en_i(write_i), .out_o(wdata));
  prim_blanker #(ExtWLEN) u_read (.in_i(wsr_q), .en_i(read_i), .out_o(rdata_o));

  always_ff @(posedge clk_i) begin
    if (write_i) wsr_q <= wdata;
    for (int i = 0; i < BaseWordsPerWLEN; i++) begin
      if (update_i[i]) wsr_q[i] <= update_data_i[i];
    end
  end

  assign value_o = wsr_q;

endmodule
