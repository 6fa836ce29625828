/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The warp takes the loop from its iteration 2 to its iteration 997, of 0 to 999. */
.section .text.start
  loopi    1000
_loop_warp_2_997:
    addi     x2, x2, 1
    addi     x3, x3, 1
  endloop
  ecall
