/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The stock vector instructions, with q = 17 and mu = -1/17 mod 2^32. */
.section .text.start
  li       x2, 17
  csrrw    x0, mod0, x2
  li       x2, 0x0f0f0f0f
  csrrw    x0, mod1, x2
  li       x2, 1
  la       x3, inputs
  bn.lid   x2++, 0(x3)
  bn.lid   x2, 32(x3)
  bn.addv.8s   w3, w1, w2
  bn.subv.8s   w4, w1, w2
  bn.addvm.8s  w5, w1, w1
  bn.subvm.8s  w6, w0, w1
  bn.mulv.8s   w7, w1, w2
  bn.mulvl.8s  w8, w1, w2, 1
  bn.mulvm.8s  w9, w1, w1
  bn.mulvml.8s w10, w1, w1, 0
  bn.trn1.8s   w11, w1, w2
  bn.trn2.2q   w12, w1, w2
  bn.shv.8s    w13, w2 << 4
  bn.pack      w14, w0, w1, 64
  bn.unpk      w15, w0, w14, 0
  ecall

.data
inputs:
  .word 1, 2, 3, 4, 9, 10, 11, 16
  .word 0xffffffff, 3, 0, 0, 0, 0, 0, 0x10000000
