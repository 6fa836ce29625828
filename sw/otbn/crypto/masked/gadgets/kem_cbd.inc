/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The sums of SamplePolyCBD (FIPS 203 Algorithm 8), on XOR shares.

   A coefficient plus eta is the number of ones among its 2 eta bits, once the upper eta of them
   have been inverted. Two masked additions count them, side by side in all fields of a register. */

/* The four registers of each share that are worked on. */
.equ CBD_S0, w16
.equ CBD_S1, w20

/* Two operands for each share, and four constants. */
.equ CBD_OPERANDS, w24
.equ CBD_MASKS,    w28

/* Split the register x into the operands a and b of the first addition (level 0) or the second. */
.macro cbd_operands eta, level, x, a, b
  .if \eta == 2
    bn.shv.8s \b, \x >> 1+\level
    bn.and   \a, \x, CBD_MASKS+1+\level
    bn.and   \b, \b, CBD_MASKS+1+\level
  .elseif \level == 0
    /* For the bits r, s and t of a group, 2 s + r and 2 t + r add up to 2 (r + s + t). */
    bn.shv.8s \b, \x >> 1
    bn.and   \a, \x, CBD_MASKS+1
    bn.and   \b, \b, CBD_MASKS+2
    bn.or    \b, \b, \a
    bn.and   \a, \x, CBD_MASKS+3
  .else
    bn.shv.8s \a, \x >> 1
    bn.shv.8s \b, \x >> 4
    bn.and   \a, \a, CBD_MASKS
    bn.and   \b, \b, CBD_MASKS
  .endif
.endm

/* Addition n of the eight. Share 1's operands are prepared a turn ahead. */
.macro cbd_addition eta, n
  .if \n < 4
    bn.xor   CBD_S0+\n, CBD_S0+\n, CBD_MASKS
  .elseif \n == 4 && \eta == 3
    with_constant cbd_low_pairs, bn.ld CBD_MASKS,
  .endif
  .if \n >= 2
    sec.get.s0 CBD_S0+(\n-2)%4
  .endif
  cbd_operands \eta, (\n/4), CBD_S0+\n%4, CBD_OPERANDS, CBD_OPERANDS+1
  sec.put  CBD_OPERANDS, CBD_OPERANDS+1
  clear_flags
  .if \n == 0 || (\n == 4 && \eta == 3)
    cbd_operands \eta, (\n/4), CBD_S1, CBD_OPERANDS+2, CBD_OPERANDS+3
  .endif
  .if \n >= 2
    sec.get.s1 CBD_S1+(\n-2)%4
  .endif
  sec.add  CBD_OPERANDS+2, CBD_OPERANDS+3
  .if \n < 7 && (\n != 3 || \eta == 2)
    cbd_operands \eta, ((\n+1)/4), CBD_S1+(\n+1)%4, CBD_OPERANDS+2, CBD_OPERANDS+3
  .endif
  clear_flags
.endm

/**
 * Replace each field of 2 eta bits by its coefficient plus eta. Constant time.
 *
 * The fields fill each word for eta 2, and its low 24 bits for eta 3. Ends with a gap.
 *
 * @param[in,out] CBD_S0, CBD_S1: the shares
 * @param[in]               \job: a macro that runs while the last sums are awaited, or nothing;
 *                                it may use w28 to w31
 *
 * clobbered: w16 to w31, the flags
 */
.macro cbd_sums eta, job
  unroll   n, \eta+1, with_constant cbd_masks_\eta+32*n, bn.ld CBD_MASKS+n,
  unroll   n, 8, cbd_addition \eta, n
  \job
  .irp vector, 2, 3
    sec.get.s0 CBD_S0+\vector
    gap
    sec.get.s1 CBD_S1+\vector
    gap
  .endr
.endm

.data
.balign 32

/* For each eta: the bits to invert, then the masks of cbd_operands. */
cbd_masks_2:
  .irp word, 0xcccccccc, 0x55555555, 0x33333333
    .fill 8, 4, \word
  .endr
cbd_masks_3:
  .irp word, 070707070, 011111111, 022222222, 033333333
    .fill 8, 4, \word
  .endr
cbd_low_pairs:
  .fill 8, 4, 003030303
