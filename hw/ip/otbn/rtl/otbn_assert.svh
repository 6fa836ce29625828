// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The macros of prim_assert.sv, and one for modules that have no clock.

`ifndef OTBN_ASSERT_SVH
`define OTBN_ASSERT_SVH

`include "prim_assert.sv"

// Holds whenever the logic has settled, unless it is unknown, as before a reset.
`ifdef INC_ASSERT
`define OTBN_ASSERT_SETTLED(name, condition) name: assert final ((condition) !== 1'b0);
`else
`define OTBN_ASSERT_SETTLED(name, condition)
`endif

`endif
