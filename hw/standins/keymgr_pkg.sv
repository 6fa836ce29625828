// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Stand-in for the key manager's sideload type. An OpenTitan tree supplies its own.

package keymgr_pkg;

  // The key is the XOR of its two shares.
  typedef struct packed {
    logic              valid;
    logic [1:0][383:0] key;
  } otbn_key_req_t;

endpackage
