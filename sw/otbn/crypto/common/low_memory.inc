/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Data whose address is known at assembly time. Include this before any other data.

   A label in DMEM's first 2 KiB is reached from x0 with one instruction, as `label - data_start`.
   The assembler refuses that if it is too far. data_start must be 0: with its alignment, its only
   other place is past the host's half, which the linker refuses. So an object that includes this
   must be the first with data in its program. */

.data
.org 0
.balign 0x4000
data_start:

/* A GPR = the address of such a label, which has been defined. */
.macro low_address gpr, label
  addi     \gpr, x0, \label - data_start
.endm
