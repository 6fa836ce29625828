// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// URND's generator. Its output register takes the block of bits that starts at the present state,
// and an advance moves the state past that block.
//
// So bits that are used in one cycle must be advanced over in the cycle before, or they would come
// again. A running generator always advances; a stopped one only when `needed_i` says so.

`include "prim_assert.sv"

module otbn_urnd
  import otbn_urnd_pkg::*;
#(
  parameter bivium_t RndCnstSeed = '1
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  logic  tick_i,  // nothing but a seed changes in other cycles
  input  logic  needed_i,
  output urnd_t data_o,

  input  urnd_command_t command_i,
  output urnd_view_t    view_o,

  input  logic reseed_i,
  output logic reseed_done_o,

  output logic                     edn_req_o,
  input  logic                     edn_ack_i,
  input  logic [SeedWordWidth-1:0] edn_data_i,

  output logic intg_err_o,  // means nothing until a wipe has begun
  output logic state_err_o
);

  localparam int SeedWords = (BiviumWidth + SeedWordWidth - 1) / SeedWordWidth;

  bivium_t state_d, state_q, advanced;
  urnd_t block;

  otbn_bivium #(
    .Steps($bits(urnd_t))
  ) u_bivium (
    .state_i (state_q),
    .state_o (advanced),
    .stream_o(block)
  );

  // EDN and a program's restore share the count of words.
  typedef struct packed {
    logic                         requesting;
    logic [$clog2(SeedWords)-1:0] words;
  } seeding_t;

  seeding_t seeding_d, seeding_q;
  logic from_edn, takes_word, last_word, seeding_err;
  logic [SeedWordWidth-1:0] word;

  assign edn_req_o     = reseed_i || seeding_q.requesting;
  assign from_edn      = edn_req_o && edn_ack_i;
  assign takes_word    = from_edn || command_i.restore;
  assign word          = edn_req_o ? edn_data_i : command_i.word;
  assign last_word     = int'(seeding_q.words) == SeedWords - 1;
  assign reseed_done_o = from_edn && last_word;

  assign seeding_d.requesting = edn_req_o && !reseed_done_o;
  assign seeding_d.words = !takes_word ? seeding_q.words : last_word ? '0 : seeding_q.words + 1'b1;

  // SEC_CM: URND.CTRL.REDUN
  otbn_dup_flop #(
    .Width($bits(seeding_t))
  ) u_seeding (
    .clk_i,
    .rst_ni,
    .d_i  (seeding_d),
    .q_o  (seeding_q),
    .err_o(seeding_err)
  );

  // SEC_CM: URND.STATE.CONSISTENCY
  // All zeros would stay so for ever.
  logic stuck;
  assign stuck = state_q == '0;

  logic [SeedWords-1:0][SeedWordWidth-1:0] seeded;
  always_comb begin
    seeded = $bits(seeded)'(tick_i && (needed_i || !command_i.stop) ? advanced : state_q);
    for (int i = 0; i < SeedWords; i++) begin
      if (takes_word && int'(seeding_q.words) == i) seeded[i] = word;
    end
    state_d = bivium_t'(seeded) | (stuck ? RndCnstSeed : '0);
  end

  logic unused_seeded;
  assign unused_seeded = ^seeded[SeedWords-1];

  always_ff @(posedge clk_i or negedge rst_ni) begin
    if (!rst_ni) state_q <= RndCnstSeed;
    else state_q <= state_d;
  end

  urnd_t data_q;
  always_ff @(posedge clk_i) if (tick_i) data_q <= block;

  // A program may draw the same bits twice in place of storing them, and then a flip would change
  // its result. It cannot draw those above the low 256.
  // SEC_CM: URND.STATE.INTEGRITY
  logic state_corrupt, data_corrupt;

  // `needed_i` comes late in the cycle, so these trees must be shallow.
  otbn_parity #(
    .Width(BiviumWidth),
    .Bits (4)
  ) u_state_parity (
    .clk_i, .rst_ni(1'b1), .en_i(1'b1), .d_i(state_d), .q_i(state_q), .err_o(state_corrupt)
  );

  otbn_parity #(otbn_pkg::WLEN) u_data_parity (
    .clk_i,
    .rst_ni(1'b1),
    .en_i  (tick_i),
    .d_i   (block[otbn_pkg::WLEN-1:0]),
    .q_i   (data_q[otbn_pkg::WLEN-1:0]),
    .err_o (data_corrupt)
  );

  assign intg_err_o  = state_corrupt || data_corrupt;
  assign data_o      = data_q;
  assign view_o      = '{state: state_q, last_word: last_word};
  assign state_err_o = stuck || seeding_err;

  `ASSERT(OneSourceOfSeeds_A, !(edn_req_o && command_i.restore))

endmodule
