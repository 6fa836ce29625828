/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Modular sums and differences on either side of their correction. MOD is 7. */
.section .text.start
  bn.xor   w0, w0, w0
  bn.addi  w1, w0, 7
  bn.wsrw  mod, w1
  bn.addi  w3, w0, 3
  bn.addi  w4, w0, 4

  bn.addm  w10, w3, w3
  bn.addm  w11, w3, w4
  bn.addm  w12, w4, w4
  bn.subm  w13, w4, w4
  bn.subm  w14, w3, w4

  bn.addvm.8s w20, w3, w3
  bn.addvm.8s w21, w3, w4
  bn.addvm.8s w22, w4, w4
  bn.subvm.8s w23, w4, w4
  bn.subvm.8s w24, w3, w4
  ecall
