/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Whether all coefficients of a polynomial in shares modulo q avoid an interval.

   x0 + x1 lies in [a, b) modulo q exactly when x1 lies in [L, U), with L = a - x0 and U = b - x0.
   That is [x1 >= L] xor [x1 >= U] xor [U < L]. Each of the first two is the sign of a masked sum,
   L + ~x1 or U + ~x1. The third depends on share 0 alone, and enters through the top bit of U. */

.equ w_row_1,   w1
.equ w_row_0,   w2
.equ w_x1,      w4
.equ w_lower,   w7
.equ w_scale,   w3
.equ w_start,   w5
.equ w_allowed, w6
.equ w_ones,    w9
.equ w_upper,   w10
.equ w_low_0,   w12   /* the sum with L */
.equ w_low_1,   w15
.equ w_up_0,    w17   /* the sum with U */
.equ w_up_1,    w18
.equ w_good_0,  w20   /* a bit for each coefficient so far: 1 if it is outside the interval */
.equ w_good_1,  w23

/* Fetch the oldest sum if `sum_0` is given, and start that of `bound` and ~x1 if that is. The gap
   between the shares removes what the step before left of share 0. */
.macro compare bound, sum_0, sum_1, clear=clear_flags
  .ifnb \sum_0
    sec.get.s0 \sum_0
  .endif
  .ifnb \bound
    sec.put  \bound, w_ones
  .endif
  \clear
  .ifnb \sum_0
    sec.get.s1 \sum_1
  .endif
  .ifnb \bound
    sec.add  w_zero, w_x1
  .endif
.endm

/* Find U from L. With `load`, begin on the next vector. */
.macro find_upper load
  .if \load
    bn.ld    w_row_1, SHARE_1(x10)
  .endif
  bn.shv.8s w_good_1, w_good_1 << 1
  clear_read
  .if \load
    bn.ld    w_row_0, 0(x10++)
  .endif
  bn.subvm.8s w_upper, w_lower, w_allowed
  .if \load
    bn.qmul.dsa w_row_0, w_row_0, w_scale
  .endif
  bn.shv.8s w_good_0, w_good_0 << 1
.endm

.macro note_verdicts share
  bn.xor   w_up_\share, w_up_\share, w_low_\share
  bn.shv.8s w_up_\share, w_up_\share >> 31
  bn.addv.8s w_good_\share, w_good_\share, w_up_\share
.endm

/* Find x1 and L of the vector that has been loaded, and note the verdicts of the last two sums. */
.macro find_lower
  bn.qmul.dsa w_x1, w_row_1, w_scale
  note_verdicts 1
  clear_flags
  bn.qsub.dsa w_lower, w_start, w_row_0
  note_verdicts 0
.endm

.text

/**
 * Does factor * f avoid an interval modulo q? One bit is revealed for all of f. Constant time.
 *
 * @param[in,out] x10: DMEM address of f; left just past it
 * @param[in]     x11: the factor
 * @param[in]     x12: the first value in the interval
 * @param[in]     x13: how many values lie outside it, from 1 to q - 1
 * @param[out]    x11: 1 if every coefficient lies outside, else 0
 *
 * clobbered: x5, x10, x11, w0 to w31, TW, FG0, FG1, MOD
 */
dsa_avoids:
  sec.clear all
  /* With this modulus, bn.subvm sets the top bit of U unless U < L. */
  li       x5, Q+(1<<31)
  csrrw    x0, mod0, x5
  bn.not   w_ones, w_zero
  bn.broadcast w_scale, x11
  bn.broadcast w_start, x12
  bn.broadcast w_allowed, x13

  /* The first two verdicts come before any sum, and are shifted out again. */
  find_upper 1
  clear_read
  find_lower
  compare  w_lower
  find_upper 1
  compare  w_upper, clear=clear_read
  find_lower
  loopi    POLY_ROWS-2
    compare  w_lower, w_low_0, w_low_1
    find_upper 1
    compare  w_upper, w_up_0, w_up_1, clear_read
    find_lower
  endloop
  compare  w_lower, w_low_0, w_low_1
  find_upper 0
  compare  w_upper, w_up_0, w_up_1, clear_read
  find_lower
  compare  , w_low_0, w_low_1
  find_upper 0
  compare  , w_up_0, w_up_1
  find_lower
  /* Falls through. */

/**
 * Reveal whether all 256 bits of a value are set. No operation is open. Constant time.
 *
 * @param[in] w_good_0, w_good_1: its XOR shares
 * @param[in]     w_zero, w_ones: zeros and ones
 * @param[out]               x11: 1 if they are, else 0
 *
 * clobbered: x5, x11, w0 to w31, TW, FG0, FG1
 */
.type dsa_all_set, @function
dsa_all_set:
  li       x5, 1<<16
  csrrw    x0, sec_join_mask, x5
  /* AND the bits with their rotations, until every 16 of them stand for all 256. */
  .irp bits, 128, 64, 32, 16
    bn.rshi  w_up_0, w_good_0, w_good_0 >> \bits
    sec.put  w_good_0, w_up_0
    clear_flags
    bn.rshi  w_up_1, w_good_1, w_good_1 >> \bits
    sec.and  w_good_1, w_up_1
    gap
    sec.get.s0 w_good_0
    gap
    sec.get.s1 w_good_1
    gap
  .endr
  /* Adding 1 to 16 bits carries only if all are set. */
  bn.shv.8s w_ones, w_ones >> 31
  bn.shv.8s w_good_0, w_good_0 >> 16
  sec.put  w_good_0, w_ones
  clear_read
  bn.shv.8s w_good_1, w_good_1 >> 16
  reveal   "whether a polynomial of z or r passes its check"
  sec.add.join w_good_1, w_zero
  sec.clear all
  sec.get.s1 w1
  public   w1, "which check on which polynomial rejects a pass"
  bn.cmp   w_zero, w1
  csrrs    x11, fg0, x0
  andi     x11, x11, FLAG_C
  ret
