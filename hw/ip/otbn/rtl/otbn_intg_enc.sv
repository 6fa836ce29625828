// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Adds check bits to each of some words: those of add_intg, in a quarter fewer gates.
//
// Each data bit feeds three check bits. Call check bits 0 to 2 one side, and 3 to 6 the other: two
// of the three lie on the same side. So the data bits fall into nine groups, one for each pair on a
// side, and a group's parity is computed once for both check bits of its pair.

`include "otbn_assert.svh"

module otbn_intg_enc
  import otbn_pkg::*;
#(
  parameter int Words = BaseWordsPerWLEN
) (
  input  logic [Words-1:0][31:0] data_i,
  output word_intg_t [Words-1:0] data_o
);

  localparam int Checks = BaseIntgWidth - 32;
  localparam int Groups = 9;

  typedef logic [Checks-1:0] checks_t;

  localparam checks_t Inverted = checks_t'(add_intg('0) >> 32);
  localparam checks_t [Groups-1:0] Pairs = {
    7'b0000_011, 7'b0000_101, 7'b0000_110,
    7'b0011_000, 7'b0101_000, 7'b0110_000, 7'b1001_000, 7'b1010_000, 7'b1100_000
  };

  typedef struct packed {
    logic [Groups-1:0][31:0]       members;  // of each group
    logic [Checks-1:0][Groups-1:0] groups;   // that feed each check bit
    logic [Checks-1:0][31:0]       others;   // the data bits that feed it by themselves
  } plan_t;

  function automatic plan_t plan();
    plan_t result = '0;
    for (int i = 0; i < 32; i++) begin
      checks_t fed = checks_t'(add_intg(32'b1 << i) >> 32) ^ Inverted;
      for (int g = 0; g < Groups; g++) begin
        if ((fed & Pairs[g]) == Pairs[g]) begin
          result.members[g][i] = 1'b1;
          fed ^= Pairs[g];
        end
      end
      for (int c = 0; c < Checks; c++) result.others[c][i] = fed[c];
    end
    for (int c = 0; c < Checks; c++) begin
      for (int g = 0; g < Groups; g++) result.groups[c][g] = Pairs[g][c];
    end
    return result;
  endfunction

  localparam plan_t Plan = plan();

  for (genvar i = 0; i < Words; i++) begin : gen_words
    logic [31:0] data;
    logic [Groups-1:0] parities;
    checks_t checks;
    assign data = data_i[i];

    for (genvar g = 0; g < Groups; g++) begin : gen_groups
      assign parities[g] = ^(data & Plan.members[g]);
    end
    for (genvar c = 0; c < Checks; c++) begin : gen_checks
      assign checks[c] = ^(parities & Plan.groups[c]) ^ ^(data & Plan.others[c]);
    end
    assign data_o[i] = {checks ^ Inverted, data};

    `OTBN_ASSERT_SETTLED(CheckBits_A, data_o[i] == add_intg(data))
  end

endmodule
