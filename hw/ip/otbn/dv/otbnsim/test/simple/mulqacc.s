/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Each half that is shifted out sets its own flags, so they can end up as no result leaves them. */
.section .text.start
  bn.subi  w1, w0, 1
  bn.addi  w2, w0, 1
  bn.mulqacc.so.z w3.L, w0.0, w0.0, 0
  csrrs    x2, fg0, x0
  bn.mulqacc.so.z w3.U, w1.3, w1.2, 0
  csrrs    x3, fg0, x0
  li       x4, 0xf
  csrrw    x0, fg0, x4
  bn.mulqacc.so.z w4.U, w2.0, w2.0, 128
  csrrs    x4, fg0, x0
  bn.mulqacc      w1.0, w1.1, 192
  bn.mulqacc.wo   w5, w2.0, w2.0, 64, FG1
  csrrs    x5, fg1, x0
  ecall
