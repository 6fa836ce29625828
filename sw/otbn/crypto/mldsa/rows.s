/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Copying and comparing strings of rows. Both take constant time. */

.text

/**
 * Copy rows.
 *
 * @param[in,out] x10: DMEM address of the source; left just past it
 * @param[in]     x11: number of rows, at least 1
 * @param[in,out] x12: DMEM address of the destination; left just past it
 *
 * clobbered: x10, x12, w0
 */
copy_rows:
  loop     x11
    bn.ld    w0, 0(x10++)
    bn.st    w0, 0(x12++)
  endloop
  ret

.ifndef MASKED
/**
 * Collect the bits in which two strings of rows differ.
 *
 * @param[in,out] x10, x12: their DMEM addresses; left just past them
 * @param[in]          x11: number of rows, at least 1
 * @param[in,out]       w2: gains the differing bits; FG0.Z says whether it is still 0
 *
 * clobbered: x10, x12, w0 to w2, FG0
 */
compare_rows:
  loop     x11
    bn.ld    w0, 0(x10++)
    bn.ld    w1, 0(x12++)
    bn.xor   w0, w0, w1
    bn.or    w2, w2, w0
  endloop
  ret
.endif
