// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// RAM with one port for instructions and one for data. It starts out holding the firmware.

module soc_ram
  import soc_pkg::*;
(
  input  logic        clk_i,
  input  logic [31:0] fetch_addr_i,
  output logic [31:0] fetch_data_o,
  input  bus_req_t    req_i,
  output logic [31:0] rdata_o
);

  // Gives the next word of the firmware's image, or returns 0 at its end.
  import "DPI-C" function bit soc_image_word(output int word);

  localparam int Words = RamSize / 4;
  localparam int Aw = $clog2(Words);

  logic [3:0][7:0] mem[Words];

  initial begin : load_image
    int word;
    for (int index = StackSize / 4; soc_image_word(word); index++) begin
      if (index == Words) $fatal(1, "The firmware does not fit in RAM.");
      mem[index] = word;
    end
  end

  always @(posedge clk_i) begin
    fetch_data_o <= mem[fetch_addr_i[2+:Aw]];
    if (req_i.valid) begin
      rdata_o <= mem[req_i.addr[2+:Aw]];
      for (int lane = 0; lane < 4; lane++) begin
        if (req_i.write && req_i.mask[lane]) mem[req_i.addr[2+:Aw]][lane] <= req_i.data[8*lane+:8];
      end
    end
  end

  logic unused_addr;
  assign unused_addr = ^{fetch_addr_i, req_i.addr};

endmodule
