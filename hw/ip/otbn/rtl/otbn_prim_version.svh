// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The two versions of lowRISC's `prim` library that the block builds with differ in the ports of
// the RAM and the parameters of the alert sender. OTBN_NEWER_PRIM is defined for OpenTitan's, and
// not for the older one that comes with Ibex. A macro that only the newer has tells them apart.

`ifndef OTBN_PRIM_VERSION_SVH
`define OTBN_PRIM_VERSION_SVH

`include "prim_assert.sv"

`ifdef ASSERT_PRIM_COUNT_ERROR_TRIGGER_ALERT_IN
`define OTBN_NEWER_PRIM
`endif

`endif
