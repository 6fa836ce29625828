/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Arithmetic on GPRs wraps, shifts use five bits of their count, and x0 stays 0. */
.section .text.start
  li       x2, 0x80000010
  li       x3, 33
  add      x4, x2, x2
  sub      x5, x3, x2
  sll      x6, x2, x3
  srl      x7, x2, x3
  sra      x8, x2, x3
  and      x9, x2, x4
  or       x10, x2, x3
  xor      x11, x10, x3
  andi     x12, x2, -16
  ori      x13, x3, -2048
  xori     x14, x3, -1
  slli     x15, x3, 31
  srli     x16, x2, 31
  srai     x17, x2, 31
  addi     x0, x3, 1
  sw       x2, 36(x0)
  sw       x3, 32(x0)
  lw       x18, 3(x3)
  ecall
