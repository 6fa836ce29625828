/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The standalone simulator's fixed RND values and sideload shares, and a wfi that goes on. */
.section .text.start
  bn.wsrr  w1, rnd
  wfi
  csrrs    x2, rnd, x0
  csrrw    x0, rnd, x0
  bn.wsrr  w2, rnd
  bn.wsrr  w3, key_s0_l
  bn.wsrr  w4, key_s1_h
  ecall
