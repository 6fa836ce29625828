// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// URND: its generator's sizes, who draws which of its bits, and the link to its control registers.

package otbn_urnd_pkg;

  parameter int BiviumWidth = 177;
  parameter int SeedWordWidth = 32;

  typedef logic [BiviumWidth-1:0] bivium_t;

  // One cycle's bits, as the masking accelerator divides them. All else draws on the low 256.
  typedef struct packed {
    logic [2:0]       first_lane;
    logic [1:0][31:0] masks;
    logic [321:0]     gadgets;
  } urnd_t;

  // From the control registers to the generator.
  typedef struct packed {
    logic                     stop;     // unless something needs fresh bits
    logic                     restore;  // `word` is the next one of a seed
    logic [SeedWordWidth-1:0] word;
  } urnd_command_t;

  // And back.
  typedef struct packed {
    bivium_t state;
    logic    last_word;  // the next word completes a seed
  } urnd_view_t;

  // A stand-in for the constant that each chip chooses. The step is odd, so no index repeats.
  function automatic otbn_pkg::bn_mac_urnd_perm_t default_mac_permutation();
    otbn_pkg::bn_mac_urnd_perm_t permutation;
    for (int i = 0; i < otbn_pkg::WLEN; i++) permutation[i] = 8'(167 * i + 13);
    return permutation;
  endfunction

endpackage
