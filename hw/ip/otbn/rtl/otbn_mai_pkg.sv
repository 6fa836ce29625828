// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The masking accelerator's operations, and what its sequencer tells its datapath.

package otbn_mai_pkg;

  typedef enum logic [4:0] {
    MaiA2b    = 5'd11,
    MaiAddMod = 5'd12,
    MaiB2a    = 5'd16,
    MaiAdd    = 5'd23
  } mai_op_e;

  // These part the shares, so each comes straight from a flop.
  typedef struct packed {
    // Where the adder's next operands come from.
    logic take_add;  // the lane's two numbers
    logic take_a2b;
    logic take_b2a;
    logic second_pass;
    // Where its sum goes, beside the second pass.
    logic give_sum;
    logic reveal;    // it is B2A's, which is masked modulo q
    logic give_b2a;  // a cycle after that
  } mai_route_t;

endpackage
