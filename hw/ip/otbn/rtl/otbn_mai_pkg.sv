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

  // Another unit, the guest, can use the registers and the ring while no operation does. These are
  // three structs because each depends on an answer to the one before. They are zero without one.

  // Straight from flops.
  typedef struct packed {
    logic       busy;
    logic [7:0] take;        // one lane of the inputs
    logic       no_carries;  // the operands in the ring's first stage are only to be ANDed
    logic [1:0] read_result;
  } mai_guest_ctrl_t;

  typedef struct packed {
    logic [1:0][31:0] a;
    logic [1:0][31:0] b;
    logic [1:0][31:0] result;
  } mai_guest_data_t;

  typedef struct packed {
    logic       advance;
    logic [1:0] put;   // write this share of both inputs, from ports a and b
    logic [7:0] give;  // one lane of the result
  } mai_guest_step_t;

  // What the guest sees.
  typedef struct packed {
    logic             busy;
    logic [1:0][31:0] a;
    logic [1:0][31:0] b;
    logic [1:0][32:0] sum;
    logic [1:0][31:0] first_sum;  // `sum` one step later
  } mai_view_t;

endpackage
