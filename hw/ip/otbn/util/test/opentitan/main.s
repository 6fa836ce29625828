/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

.section .text.start
  la      x10, rows
  jal     x1, add_rows
  ecall
