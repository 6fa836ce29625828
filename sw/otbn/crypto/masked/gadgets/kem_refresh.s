/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Refreshing a stored polynomial in shares mod 3329. The including program defines SHARE, the
   distance in DMEM from share 0 to share 1. */

/* Add w0 to w15 to the packed polynomial at x5, or subtract them. Leaves x5 past it. */
.macro apply_masks op
  addi     x6, x5, 0
  unroll   i, 16, bn.ldp.16h w16+i, 12, x6++
  unroll   i, 16, \op w16+i, w16+i, w0+i
  unroll   i, 16, bn.stp.16h w16+i, 12, x5++
  sec.clear high
  clear_buffer w16
  clear_write
.endm

.text

/**
 * Give a packed polynomial a new sharing. Constant time.
 *
 * Fields have 12 bits and count mod q. Those below q stay so.
 *
 * @param[in,out] x10: DMEM address of share 0; left just past it
 *
 * clobbered: x5, x6, x10, w0 to w31, SB
 */
refresh_polynomial:
  unroll   i, 16, sec.rndq.kem w0+i
  li       x5, SHARE
  add      x5, x5, x10
  apply_masks bn.qsub.kem
  addi     x5, x10, 0
  apply_masks bn.qadd.kem
  addi     x10, x5, 0
  ret
