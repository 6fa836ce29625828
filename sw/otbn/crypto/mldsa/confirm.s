/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* A second check of an accepted pass, on the r and z that it has left in DMEM. It shares no
   instruction with the first, so one skipped instruction cannot get a pass through both. */

.text

/**
 * End the run with STATUS_FAULT unless the r at w_vector, or the z at x_vector, passes line 23 of
 * Algorithm 7. The row after either is read too. Constant time.
 *
 * clobbered: x5, x6, x10 to x12, w0 to w2, TW, FG0
 */
confirm_r:
  la       x12, w_vector
  slli     x6, x_k, 4
  lw       x5, SET_M(x_set)
  lw       x10, SET_R0_LOW(x_set)
  lw       x11, SET_R0_HIGH(x_set)
  jal      x0, .Lconfirm
confirm_z:
  addi     x12, x_vector, 0
  slli     x6, x_l, 4
  addi     x5, x0, 1
  lw       x10, SET_Z_BOUND(x_set)
  li       x11, Q+1
  sub      x11, x11, x10
.Lconfirm:
  /* No coefficient of 2 x6 rows, times x5, may lie in [x10, x11). */
  bn.broadcast w2, x5
  bn.ldt   0(x12++)
  csrrw    x0, fg0, x0
  loop     x6
    unroll   V, 2, bn.qmult.dsa w0+V, w2, tw, x12++
    unroll   V, 2, bn.anyv.8s w0+V, x10, x11
  endloop
  csrrs    x5, fg0, x0
  public   x5, "an accepted pass gives 0, unless there was a fault"
  addi     x10, x0, STATUS_FAULT
  bne      x5, x0, 1f
  ret
1:
  jal      x0, finish
