/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

.section .text.start
  lw    x3, %lo(number)(x0)
  jal   x1, scale
  sw    x3, %lo(number)(x0)
  ecall
