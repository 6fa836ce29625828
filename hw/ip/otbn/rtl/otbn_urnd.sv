// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// URND: 256 bits a cycle from Bivium, whose state is replaced from EDN a word at a time.

module otbn_urnd
  import otbn_pkg::*;
  import prim_trivium_pkg::*;
#(
  parameter trivium_lfsr_seed_t RndCnstSeed = RndCnstTriviumLfsrSeedDefault
) (
  input  logic clk_i,
  input  logic rst_ni,

  input  logic  advance_i,
  output wide_t data_o,

  input  logic reseed_i,
  output logic reseed_done_o,

  output logic        edn_req_o,
  input  logic        edn_ack_i,
  input  logic [31:0] edn_data_i,

  output logic state_err_o  // the state was all zeros
);

  prim_trivium #(
    .BiviumVariant         (1'b1),
    .OutputWidth           (WLEN),
    .SeedType              (SeedTypeStatePartial),
    .PartialSeedWidth      (32),
    .RndCnstTriviumLfsrSeed(RndCnstSeed)
  ) u_bivium (
    .clk_i,
    .rst_ni,
    .en_i                (advance_i),
    .allow_lockup_i      (1'b0),
    .seed_en_i           (reseed_i),
    .seed_done_o         (reseed_done_o),
    .seed_req_o          (edn_req_o),
    .seed_ack_i          (edn_ack_i),
    .seed_key_i          ('0),
    .seed_iv_i           ('0),
    .seed_state_full_i   ('0),
    .seed_state_partial_i(edn_data_i),
    .key_o               (data_o),
    .err_o               (state_err_o)
  );

endmodule
