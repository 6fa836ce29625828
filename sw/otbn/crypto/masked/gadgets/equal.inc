/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Choosing one of two secrets by whether a third equals a public string. The verdict stays in XOR
   shares. The including program defines SHARE, the distance in DMEM from share 0 to share 1. */

/* The verdict's shares. The registers w0 to w3 are left to the caller. */
.equ EQUAL_S0, w4
.equ EQUAL_S1, w5

.equ EQUAL_ZERO, w6
.equ EQUAL_ONES, w7
.equ EQUAL_ROW0, w8
.equ EQUAL_ROW1, w9
.equ EQUAL_WANT, w10

/* Fetch the oldest result, and launch its AND with (EQUAL_ROW0, EQUAL_ROW1), or with itself
   rotated. */
.macro and_with_result rotation
  sec.get.s0 EQUAL_S0
  .ifnb \rotation
    bn.rshi  EQUAL_ROW0, EQUAL_S0, EQUAL_S0 >> \rotation
  .endif
  sec.put  EQUAL_S0, EQUAL_ROW0
  gap
  sec.get.s1 EQUAL_S1
  .ifnb \rotation
    bn.rshi  EQUAL_ROW1, EQUAL_S1, EQUAL_S1 >> \rotation
  .endif
  sec.and  EQUAL_S1, EQUAL_ROW1
  gap
.endm

/**
 * Compare rows with public ones, and erase them. Constant time.
 *
 * Leaves one operation open, whose result is all ones if they are equal, and zero otherwise.
 * No share may be in w4 to w10, the flags or the RAM's last rows.
 *
 * @param[in]  x10: DMEM address of share 0
 * @param[in]  x11: DMEM address of the public rows
 * @param[in]   x5: the number of rows
 * @param[in] \job: a statement that touches no share, for each of eight waits of about 14 cycles
 *
 * clobbered: x5, x10, x11, w4 to w10, FG0, TW
 */
.macro compare_and_erase job:vararg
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
  sec.get.s0 EQUAL_ROW0
  gap
  sec.get.s1 EQUAL_ROW1
  gap
  and_with_result

  /* After these rotations, each bit is the AND of all 256. */
  .irp bits, 128, 64, 32, 16, 8, 4, 2, 1
    \job
    and_with_result \bits
  .endr
.endm

/**
 * Keep (w0, w1) if compare_and_erase found the rows different, and else replace it by (w2, w3).
 * Constant time.
 *
 * clobbered: w0, w1, w4, w5, w8, w9, the flags
 */
.macro select_if_equal
  bn.xor   EQUAL_ROW0, w0, w2
  clear_flags
  bn.xor   EQUAL_ROW1, w1, w3
  clear_flags
  and_with_result
  sec.get.s0 EQUAL_S0
  bn.xor   w0, w0, EQUAL_S0
  clear_flags
  sec.get.s1 EQUAL_S1
  bn.xor   w1, w1, EQUAL_S1
  clear_flags
.endm
