// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The stream's datapath, on either side of the accelerator's adder. Up to its last XOR gate, each
// share has wires of its own.
//
// a - b mod q is ~(~a + b) in w bits. The first pass carries into bit w if b > a, and the second
// then adds -q, which the final inversion turns into +q. Inverting a value is inverting one share.
//
// A result is masked afresh, so its shares say nothing of those of the operands. With r random,
// s0 ^ r is stored before it meets s1, and the new shares are r and their XOR. A joined result has
// r in both, where it cancels, and has lost the bits that are not to be revealed.

module otbn_sec_lane
  import otbn_masked_pkg::*;
  import otbn_mai_pkg::*;
(
  input  logic clk_i,

  input  sec_route_t  route_i,
  input  logic        advance_i,
  input  logic [31:0] join_mask_i,
  input  logic [31:0] random_i,

  input  mai_view_t       ring_i,
  output mai_guest_data_t ring_o,
  output logic            intg_err_o
);

  localparam int KemWidth = $clog2(otbn_pqc_lanes_pkg::KemQ);
  localparam int DsaWidth = $clog2(otbn_pqc_lanes_pkg::DsaQ);
  localparam logic [15:0] KemMinusQ = 16'(2 ** KemWidth - otbn_pqc_lanes_pkg::KemQ);
  localparam logic [31:0] DsaMinusQ = 32'(2 ** DsaWidth - otbn_pqc_lanes_pkg::DsaQ);

  // The bits of a ring's lanes; zero for whole words.
  function automatic logic [31:0] ring_bits(sec_format_t format);
    logic unused_whole = format.whole;
    return (format.kem ? {2{16'(2 ** KemWidth - 1)}} : '0) |
           (format.dsa ? 32'(2 ** DsaWidth - 1) : '0);
  endfunction

  function automatic logic [31:0] used_bits(sec_format_t format);
    return ring_bits(format) | {32{format.whole}};
  endfunction

  logic [1:0][31:0] finished;

  for (genvar i = 0; i < 2; i++) begin : gen_shares
    logic [31:0] a, b, again, first_sum, correction, sum, anded, value;

    prim_and2 #(32) u_a (.in0_i(ring_i.a[i]), .in1_i(used_bits(route_i.first_pass)), .out_o(a));
    prim_and2 #(32) u_b (.in0_i(ring_i.b[i]), .in1_i(used_bits(route_i.first_pass)), .out_o(b));

    assign first_sum = ring_i.first_sum[i];
    prim_and2 #(32) u_again (
      .in0_i(first_sum), .in1_i(ring_bits(route_i.second_pass)), .out_o(again)
    );

    logic [1:0] kem_borrow;
    logic dsa_borrow;
    prim_and2 #(3) u_borrows (
      .in0_i({first_sum[16+KemWidth], first_sum[KemWidth], first_sum[DsaWidth]}),
      .in1_i({{2{route_i.second_pass.kem}}, route_i.second_pass.dsa}),
      .out_o({kem_borrow, dsa_borrow})
    );
    assign correction = {KemMinusQ & {16{kem_borrow[1]}}, KemMinusQ & {16{kem_borrow[0]}}} |
                        (DsaMinusQ & {32{dsa_borrow}});

    assign ring_o.a[i] = again | (i == 0 ? a ^ ring_bits(route_i.first_pass) : a);
    assign ring_o.b[i] = correction | b;

    prim_and2 #(32) u_sum (
      .in0_i(ring_i.sum[i][31:0]), .in1_i(used_bits(route_i.finish)), .out_o(sum)
    );
    prim_blanker #(32) u_anded (
      .in_i(ring_i.sum[i][32:1]), .en_i(route_i.finish_bitwise), .out_o(anded)
    );
    assign value = anded | (i == 0 ? sum ^ ring_bits(route_i.finish) : sum);

    prim_and2 #(32) u_drop (
      .in0_i(value), .in1_i(join_mask_i | {32{!route_i.finish_joined}}), .out_o(finished[i])
    );
  end

  logic [31:0] r, r_if_joined, share_0_q;
  logic [1:0][31:0] hidden, hidden_q;

  prim_blanker #(32) u_r (
    .in_i(random_i), .en_i(|route_i.finish || route_i.finish_bitwise), .out_o(r)
  );
  prim_blanker #(32) u_joined (.in_i(random_i), .en_i(route_i.finish_joined), .out_o(r_if_joined));
  prim_xor2 #(64) u_hide (.in0_i(finished), .in1_i({r_if_joined, r}), .out_o(hidden));

  // A wipe flushes these, so they need no reset.
  logic [2:0] stage_err;

  for (genvar i = 0; i < 2; i++) begin : gen_stages
    otbn_parity_flop #(32) u_hidden (
      .clk_i, .en_i(advance_i), .d_i(hidden[i]), .q_o(hidden_q[i]), .err_o(stage_err[i])
    );
  end

  otbn_parity_flop #(32) u_share_0 (
    .clk_i,
    .en_i (advance_i),
    .d_i  (r & {32{!route_i.finish_joined}}),
    .q_o  (share_0_q),
    .err_o(stage_err[2])
  );

  assign intg_err_o    = |stage_err;
  assign ring_o.result = {hidden_q[0] ^ hidden_q[1], share_0_q};

  logic unused_busy;
  assign unused_busy = ring_i.busy;

endmodule
