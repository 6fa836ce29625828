/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Assemble the statement `body` for index = 0 to count - 1. A hardware loop cannot step through
   registers, so work on a polynomial that is held in them is unrolled. */
.macro unroll index, count, body:vararg
  .set \index, 0
  .rept \count
    \body
    .set \index, \index + 1
  .endr
.endm
