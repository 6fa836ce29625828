// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0

// What the post-quantum extension (otbn_pqc) shares with other units beyond otbn_unit_pkg.
package otbn_pqc_pkg;

  // Another unit's use of the reducers and the sampler. All zeros when it has none.
  typedef struct packed {
    logic [7:0][47:0] products;
    logic             keep;  // append the accepted candidates to LEFT, and do not wait for more
    logic [7:0][23:0] candidates;
    logic [7:0][1:0]  accept;
  } pqc_guest_t;

endpackage
