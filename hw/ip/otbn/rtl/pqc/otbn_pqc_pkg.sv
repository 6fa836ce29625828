// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// What the post-quantum extension (otbn_pqc) shares with the core beyond otbn_unit_pkg.
package otbn_pqc_pkg;

  // The extension's use of the shared multiplier array (otbn_multiplier), within one cycle.
  typedef struct packed {
    // The lanes own the array. Otherwise `x` and `y` are zero, as the MAC's operands are when it
    // is idle.
    logic             en;
    // Each lane is two 12 x 12 multipliers, with their products in the two halves of its result.
    logic             split;
    logic [7:0][23:0] x;
    logic [7:0][23:0] y;
  } pqc_mul_req_t;

  typedef logic [7:0][47:0] pqc_mul_rsp_t;

  // Another unit's use of the reducers and the sampler. All zeros when it has none.
  typedef struct packed {
    pqc_mul_rsp_t     products;
    logic             keep;  // append the accepted candidates to LEFT, and do not wait for more
    logic [7:0][23:0] candidates;
    logic [7:0][1:0]  accept;
  } pqc_guest_t;

endpackage
