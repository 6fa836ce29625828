// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Stand-in for the life cycle controller's signal type. An OpenTitan tree supplies its own.

package lc_ctrl_pkg;

  parameter int TxWidth = 4;

  typedef enum logic [TxWidth-1:0] {
    On  = 4'h5,
    Off = 4'hA
  } lc_tx_t;

endpackage
