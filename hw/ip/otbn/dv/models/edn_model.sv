// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// An EDN endpoint for simulation. Its words come from a seeded generator and are not secret.

module edn_model
  import model_pkg::*;
#(
  parameter logic [63:0] Stream = 0  // tells apart the models that share a seed
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  logic [63:0] seed_i,
  input  logic        repeat_i,   // give the last word again
  input  logic        no_fips_i,  // leave out the FIPS mark

  input  edn_pkg::edn_req_t edn_i,
  output edn_pkg::edn_rsp_t edn_o
);

  logic [31:0] count_q;

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      count_q <= '0;
      edn_o   <= '0;
    end else if (edn_i.edn_req && !edn_o.edn_ack) begin
      count_q        <= count_q + 1;
      edn_o.edn_ack  <= 1'b1;
      edn_o.edn_fips <= !no_fips_i;
      if (!repeat_i) edn_o.edn_bus <= 32'(draw(seed_i, Stream, count_q));
    end else begin
      edn_o.edn_ack <= 1'b0;
    end
  end

endmodule
