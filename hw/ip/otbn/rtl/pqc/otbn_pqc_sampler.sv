// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// Rejection sampling: appends a chunk's accepted candidates to LEFT until it holds a whole vector.
//
// LEFT is 16 slots of 12 bits, of which the first `count` are in use. An ML-DSA coefficient takes
// two slots, which makes 16 slots a vector_t in either ring.
module otbn_pqc_sampler
  import otbn_pqc_lanes_pkg::*;
  import otbn_pqc_ctrl_pkg::*;
(
  input  logic          clk_i,
  input  logic          rst_ni,

  input  sampler_ctrl_t ctrl_i,
  input  logic [191:0]  chunk_i,
  // Or candidates that are made and judged elsewhere.
  input  logic          guest_i,
  input  vector_t       guest_candidates_i,
  input  halves_t [7:0] guest_accept_i,
  // The chunk is complete, and the instruction goes ahead.
  input  logic          commit_i,
  input  logic          clear_i,
  input  logic          wipe_i,

  // With this chunk there are 16 slots: they are `vector_o`.
  output logic          full_o,
  output vector_t       vector_o,
  output logic          intg_err_o,
  output logic          err_o
);

  logic active;
  assign active = ctrl_i != '0 || guest_i;

  vector_t       candidates;
  halves_t [7:0] accept;

  for (genvar i = 0; i < 8; i++) begin : gen_words
    // SEC_CM: PQC.DATA_REG.SCA
    word_t      uniform;
    logic [3:0] nibble;
    assign uniform = chunk_i[24*i+:24] & {
      ctrl_i.uniform_kem || wipe_i, {23{ctrl_i.uniform_kem || ctrl_i.uniform_dsa || wipe_i}}
    };
    assign nibble = chunk_i[4*i+:4] & {4{ctrl_i.bounded_2 || ctrl_i.bounded_4}};

    assign candidates[i] =
        guest_candidates_i[i] | uniform | 24'(ctrl_i.bounded_2 ? mod_5(nibble) : nibble);
    assign accept[i] = guest_accept_i[i] |
        ({uniform[23:12] < 12'(KemQ), uniform[11:0] < 12'(KemQ)} & {2{ctrl_i.uniform_kem}}) |
        {2{(ctrl_i.uniform_dsa && uniform[22:0] < 23'(DsaQ)) ||
           (ctrl_i.bounded_2 && nibble < 4'd15) || (ctrl_i.bounded_4 && nibble < 4'd9)}};
  end

  // As a table: synthesis would make a divider of the operator.
  function automatic logic [3:0] mod_5(logic [3:0] value);
    logic [15:0][3:0] remainders;
    for (int i = 0; i < 16; i++) remainders[i] = 4'(i % 5);
    return remainders[value];
  endfunction

  logic [15:0][11:0] left_d, left_q, placed;
  logic [3:0]        count_d, count_q;
  logic [4:0]        total;

  otbn_pqc_compact u_compact (
    .slots_i (candidates),
    .accept_i(accept),
    .first_i (count_q),
    .slots_o (placed)
  );

  assign total  = 5'(count_q) + 5'($countones(accept));
  assign full_o = total[4];

  // When a vector leaves, the slots beyond it have already wrapped round to the first places.
  logic [15:0] in_use, replace;
  assign in_use  = ~(16'hffff << count_q);
  // SEC_CM: PQC.DATA_REG.SEC_WIPE
  assign replace = ((~in_use | {16{full_o}}) & {16{active && commit_i}}) | {16{wipe_i}};

  for (genvar i = 0; i < 16; i++) begin : gen_slots
    assign vector_o[i/2][12*(i%2)+:12] = in_use[i] && active ? left_q[i] : placed[i];
    assign left_d[i] = replace[i] ? placed[i] : left_q[i];
  end

  otbn_parity_flop #(
    .Width($bits(left_q)),
    .Bits (6)
  ) u_left (
    .clk_i, .en_i(1'b1), .d_i(left_d), .q_o(left_q), .err_o(intg_err_o)
  );

  assign count_d = clear_i || wipe_i ? '0 : commit_i ? total[3:0] : count_q;

  // SEC_CM: SPONGE.CTRL.REDUN
  otbn_dup_flop #(
    .Width(4)
  ) u_count (
    .clk_i,
    .rst_ni,
    .d_i(count_d),
    .q_o(count_q),
    .err_o
  );

endmodule
