/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Add (6 ^ 3) and (0 ^ 7) in shares, and reveal the sum. */
.section .text.start
  li           x2, -1
  csrrw        x0, sec_join_mask, x2
  bn.addi      w0, w31, 6
  bn.addi      w1, w31, 3
  bn.addi      w3, w31, 7
  sec.put      w0, w31
  nop
  sec.add.join w1, w3
  sec.get.s1   w4
  ecall
