// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Stand-in for the chip's bus widths. An OpenTitan tree supplies its own.

package top_pkg;

  parameter int TL_AW = 32;  // address
  parameter int TL_DW = 32;  // data
  parameter int TL_AIW = 8;  // source
  parameter int TL_DIW = 1;  // sink
  parameter int TL_DBW = TL_DW / 8;  // mask
  parameter int TL_SZW = 2;  // size

endpackage
