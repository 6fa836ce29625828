/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Choosing one of two secrets by whether a third equals a public string. The verdict stays in XOR
   shares. The including program defines SHARE, the distance in DMEM from share 0 to share 1. */

/* The registers w0 to w3 are left to the caller. */
.equ EQUAL_S0,   w4    /* the last result */
.equ EQUAL_S1,   w5
.equ EQUAL_ZERO, w6
.equ EQUAL_ONES, w7
.equ EQUAL_ROW0, w8
.equ EQUAL_ROW1, w9
.equ EQUAL_WANT, w10
.equ EQUAL_ALL0, w11   /* a 1 where all the rows have had the right bit */
.equ EQUAL_ALL1, w12

/* Launch the AND of (s0, s1) with (other0, other1), or with itself rotated into those. With
   `fetch`, (s0, s1) is the oldest result. */
.macro equal_and fetch, s0, s1, other0, other1, rotation
  .if \fetch
    sec.get.s0 \s0
  .endif
  .ifnb \rotation
    bn.rshi  \other0, \s0, \s0 >> \rotation
  .endif
  sec.put  \s0, \other0
  gap
  .if \fetch
    sec.get.s1 \s1
  .endif
  .ifnb \rotation
    bn.rshi  \other1, \s1, \s1 >> \rotation
  .endif
  sec.and  \s1, \other1
  gap
.endm

/**
 * Compare rows with public ones, and erase them. Constant time.
 *
 * Without any one step of the loop, the rows seem to differ. No share may be in w4 to w12, the
 * flags or the RAM's last rows.
 *
 * @param[in,out] x10: DMEM address of share 0; left just past it
 * @param[in]     x11: DMEM address of the public rows
 * @param[in]      x5: the number of rows
 * @param[out] EQUAL_ALL0, EQUAL_ALL1: all ones if they are equal
 *
 * clobbered: x10, x11, w4 to w12, FG0, TW
 */
.macro compare_and_erase
  /* Two running ANDs take turns, so that the adder need not wait for a result. */
  bn.broadcast EQUAL_ZERO, x0
  bn.not   EQUAL_ONES, EQUAL_ZERO
  .rept 2
    sec.put  EQUAL_ONES, EQUAL_ONES
    sec.and  EQUAL_ZERO, EQUAL_ZERO
  .endr
  loop     x5
    bn.ld    EQUAL_ROW1, SHARE(x10)
    bn.st    EQUAL_ZERO, SHARE(x10)
    bn.subv.8s EQUAL_ROW1, EQUAL_ONES, EQUAL_ROW1
    bn.ld    EQUAL_WANT, 0(x11++)
    bn.ld    EQUAL_ROW0, 0(x10)
    bn.st    EQUAL_ZERO, 0(x10++)
    bn.xor   EQUAL_ROW0, EQUAL_ROW0, EQUAL_WANT
    sec.get.s0 EQUAL_S0
    sec.put  EQUAL_S0, EQUAL_ROW0
    clear_read
    sec.get.s1 EQUAL_S1
    sec.and  EQUAL_S1, EQUAL_ROW1
  endloop
  clear_flags
  fetch_shares EQUAL_ROW0, EQUAL_ROW1
  equal_and 1, EQUAL_S0, EQUAL_S1, EQUAL_ROW0, EQUAL_ROW1
  fetch_shares EQUAL_ALL0, EQUAL_ALL1
.endm

/**
 * Keep (w0, w1) if compare_and_erase found the rows different, and else replace it by (w2, w3).
 * Constant time.
 *
 * A skipped instruction can make a verdict partly true, which would let some bits of (w2, w3)
 * through. So the verdict is found twice, and the two values' difference passes both.
 *
 * @param[in]   \job: a macro that touches no share, for each of a verdict's eight waits of about
 *                    14 cycles
 * @param[in] \after: the same, for a wait after each verdict
 *
 * clobbered: w0 to w5, w8, w9, the flags, sec_join_mask
 */
.macro select_if_equal job, after
  bn.xor   w2, w2, w0
  clear_flags
  bn.xor   w3, w3, w1
  clear_flags
  loopi    CHECKS
    /* After these rotations, each bit is the AND of all 256. */
    equal_and 0, EQUAL_ALL0, EQUAL_ALL1, EQUAL_ROW0, EQUAL_ROW1, 128
    .irp bits, 64, 32, 16, 8, 4, 2, 1
      \job
      equal_and 1, EQUAL_S0, EQUAL_S1, EQUAL_ROW0, EQUAL_ROW1, \bits
    .endr
    \job
    equal_and 1, EQUAL_S0, EQUAL_S1, w2, w3
    \after
    fetch_shares w2, w3
  endloop
  /* This is an error if a result has not been fetched, and so the last one was another's. */
  again    csrrw x0, sec_join_mask, x0
  bn.xor   w0, w0, w2
  clear_flags
  bn.xor   w1, w1, w3
  clear_flags
.endm
