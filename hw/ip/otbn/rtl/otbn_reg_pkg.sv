// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Generated from otbn.hjson by gen_registers.py. Do not edit.

package otbn_reg_pkg;

  parameter int BlockAw = 16;
  parameter int NumRegs = 11;
  parameter int NumAlerts = 2;
  parameter int ScratchBytes = 16384;
  parameter logic [BlockAw-1:0] OTBN_IMEM_OFFSET = 16'h4000;
  parameter int unsigned OTBN_IMEM_SIZE = 'h4000;
  parameter logic [BlockAw-1:0] OTBN_DMEM_OFFSET = 16'h8000;
  parameter int unsigned OTBN_DMEM_SIZE = 'h4000;

endpackage
