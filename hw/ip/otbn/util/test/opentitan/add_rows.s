/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* w0 = the sum of the two rows at x10. It jumps on to a routine that is not constant time. */
.text
.globl add_rows
add_rows:
  li      x2, 0
  bn.lid  x2, 0(x10)
  add     x2, x2, 1
  bn.lid  x2, 32(x10)
  bn.add  w0, w0, w1
  jal     x0, finish

finish:
  beq     x3, x0, 1f
  nop
1:
  ret

.data
.balign 32
.weak rows
rows:
  .zero 64
