/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Give two Boolean shares a new mask. Unless SAFE, one follows the other on the operand bus. */
.section .text.start
  li      x2, 0
  bn.lid  x2++, 0(x0)
  bn.lid  x2++, 32(x0)
  bn.lid  x2++, 64(x0)
  bn.xor  w3, w0, w2
.ifdef SAFE
  bn.xor  w31, w31, w31
.endif
  bn.xor  w4, w1, w2
.ifdef MASKED
  sec.clear low  /* Only the masked core has this. */
.endif
  ecall

.data
d0:   .zero 32
d1:   .zero 32
mask: .zero 32
mode: .word 0
