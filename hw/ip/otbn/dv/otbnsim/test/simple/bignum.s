/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Carries, borrows and shifted operands, and the flags that they leave. */
.section .text.start
  bn.subi  w1, w0, 1
  csrrs    x2, fg0, x0
  bn.addi  w2, w1, 1, FG1
  csrrs    x3, fg1, x0
  bn.addc  w3, w0, w1 >> 248, FG1
  bn.subb  w4, w3, w0
  bn.add   w5, w4, w4 << 248
  bn.sel   w6, w3, w4, M
  bn.sel   w7, w3, w4, Z
  bn.cmp   w4, w3
  bn.cmpb  w3, w4
  csrrs    x4, flags, x0
  bn.rshi  w8, w4, w5 >> 252
  bn.not   w9, w1 << 16
  bn.and   w10, w9, w4 << 8
  bn.or    w11, w10, w4
  bn.xor   w12, w11, w3
  bn.wsrw  mod, w3
  bn.addm  w13, w4, w4
  bn.subm  w14, w13, w4
  bn.sub   w15, w3, w4
  ecall
