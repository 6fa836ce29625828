// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The OTP controller's key interface for simulation: a new key and nonce for each request.

module otp_model
  import model_pkg::*;
#(
  parameter logic [63:0] Stream = 0  // tells apart the models that share a seed
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  logic [63:0] seed_i,

  input  otp_ctrl_pkg::otbn_otp_key_req_t otp_i,
  output otp_ctrl_pkg::otbn_otp_key_rsp_t otp_o
);

  logic [31:0] count_q;

  // The key is there for the cycle of the acknowledgement only.
  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) begin
      count_q <= '0;
      otp_o   <= '0;
    end else if (otp_i.req && !otp_o.ack) begin
      count_q <= count_q + 3;
      otp_o <= '{
        ack:        1'b1,
        key:        {draw(seed_i, Stream, count_q), draw(seed_i, Stream, count_q + 1)},
        nonce:      draw(seed_i, Stream, count_q + 2),
        seed_valid: 1'b1
      };
    end else begin
      otp_o <= '0;
    end
  end

endmodule
