/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Nested loops, a call from a loop, branches, and x1 as a stack of data. */
.section .text.start
  li       x5, 3
  loop     x5
    loopi    4
      jal      x1, count
      addi     x3, x3, 2
    endloop
    addi     x4, x4, 1
  endloop
1:
  addi     x5, x5, -1
  addi     x6, x6, 5
  bne      x5, x0, 1b
  beq      x5, x0, 2f
  unimp
2:
  addi     x1, x0, 7
  addi     x1, x0, 9
  add      x7, x1, x1
  sub      x8, x0, x1
  csrrs    x9, insn_cnt, x0
  ecall

count:
  addi     x2, x2, 1
  ret
