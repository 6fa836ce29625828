// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Read before the design. prim_assert.sv leaves its macros empty under Verilator, so it is
// included here as another simulator would see it. Its guard then keeps those definitions.

`undef VERILATOR
`include "prim_assert.sv"
`define VERILATOR 1
