/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Multiplying polynomials modulo x^n + 1 and q, by the number-theoretic transform (NTT).

   The lattice unit does not know this q, so the arithmetic is on the general vector instructions,
   in eight lanes of 32 bits. Coefficients are in [0, q) between all steps.

   The transform is a binary tree of blocks. Block 1 is the whole polynomial. A layer of butterflies
   between the halves of block k, with the twiddle zeta[k] = ROOT^BitRev(k), makes them blocks 2 k
   and 2 k + 1. Eight registers go through three layers between a load and a store:

       blocks of 1024        one layer, for Falcon-1024 alone
       blocks of 512 to 128  the registers are rows that lie 64 coefficients apart
       blocks of 64 to 16    they are eight rows in a run
       blocks of 8 to 2      they are those rows transposed, so each lane has a block of its own

   The transposition is not undone until the inverse transform, as the order of the values does not
   matter to their products. */

.include "common/ntt.inc"

/* 7 has order 2048 modulo q, so ROOT has order 2 n. */
power_mod ROOT, 7, 1024/N, Q
power_mod ROOT_INVERSE, ROOT, 2*N-1, Q

.equ w_rows,       w0   /* eight registers */
.equ w_columns,    w8   /* the same, transposed */
.equ w_twiddles,   w16  /* a row of a table; seven more follow it */
.equ w_product,    w24

/* Plantard's multiplication by a constant t. With the factor f = (-2^32 t mod q) / q mod 2^32,

       x t mod q = (((x f mod 2^32) >> 16) + 1) q >> 16

   This is exact while x (q - 1) + 2^16 q < 2^32, which holds far beyond x = q. */

/* 1 / q mod 2^32. Newton's iteration doubles the number of correct bits. */
.set Q_INVERSE, 1
.rept 5
  .set Q_INVERSE, (Q_INVERSE * (2 - Q * Q_INVERSE)) & 0xffffffff
.endr

/* result = the factor f for t, at assembly time. */
.macro plantard_factor result, t
  .set \result, ((Q - ((\t) << 32) % Q) * Q_INVERSE) & 0xffffffff
.endm

/* d = x t mod q, given w_product = x f. */
.macro plantard_reduce d
  bn.shv.8s w_product, w_product >> 16
  bn.addv.8s w_product, w_product, w_one
  bn.mulv.8s w_product, w_product, w_q
  bn.shv.8s \d, w_product >> 16
.endm

/* Three layers use seven twiddles. Number 1 is for their block, 2 and 3 are for its halves, and 4
   to 7 are for its quarters. These macros are the two ways to set w_product = x * twiddle. */
.macro same_in_each_lane x, number
  bn.mulvl.8s w_product, \x, w_twiddles, \number
.endm

.macro one_for_each_lane x, number
  bn.mulv.8s w_product, \x, w_twiddles+\number
.endm

/* The butterfly of Cooley and Tukey: (a, b) = (a + t b, a - t b). */
.macro forward a, b, twiddle, number
  \twiddle \b, \number
  plantard_reduce w_product
  bn.subvm.8s \b, \a, w_product
  bn.addvm.8s \a, \a, w_product
.endm

/* That of Gentleman and Sande: (a, b) = (a + b, t (a - b)). With 1 / t for t, it undoes `forward`
   but for a factor of 2. */
.macro inverse a, b, twiddle, number
  bn.subvm.8s w_product, \a, \b
  bn.addvm.8s \a, \a, \b
  \twiddle w_product, \number
  plantard_reduce \b
.endm

/* Layers on the eight registers from `first`. Each of `distances` is a layer, and says how many
   registers apart the inputs of its butterflies are. */
.macro layers butterfly, first, twiddle, distances:vararg
  .irp distance, \distances
    .irp i, 0, 1, 2, 3, 4, 5, 6, 7
      .if (\i & \distance) == 0
        \butterfly \first+\i, \first+\i+\distance, \twiddle, (8+\i)/(2*\distance)
      .endif
    .endr
  .endr
.endm

/* Exchange lanes of `size` between the registers that are `distance` apart. */
.macro exchange to, from, size, distance
  .irp i, 0, 1, 2, 3, 4, 5, 6, 7
    .if (\i & \distance) == 0
      bn.trn1.\size \to+\i, \from+\i, \from+\i+\distance
      bn.trn2.\size \to+\i+\distance, \from+\i, \from+\i+\distance
    .endif
  .endr
.endm

/* Lane j of register to + i = lane i of register from + j. Changes `from`. */
.macro transpose to, from
  exchange \to, \from, 2q, 4
  exchange \from, \to, 4d, 2
  exchange \to, \from, 8s, 1
.endm

/* The factor of twiddle `number` in the three layers that start with `block`. */
.macro table_entry root, block, number
  .if \number < 2
    .set .Lblock, \block
  .elseif \number < 4
    .set .Lblock, 2 * (\block) + \number - 2
  .else
    .set .Lblock, 4 * (\block) + \number - 4
  .endif
  zeta     .Lzeta, .Lblock, N, \root, Q
  plantard_factor .Lfactor, .Lzeta
  .word    .Lfactor
.endm

/* The row for `same_in_each_lane`. Lane 0 is not used. */
.macro block_row root, block
  unroll   .Lnumber, 8, table_entry \root, \block, .Lnumber
.endm

/* A block of 64: its own row, and the seven rows for `one_for_each_lane` in its blocks of 8. */
.macro block_64_rows root, block
  block_row \root, \block
  .irp number, 1, 2, 3, 4, 5, 6, 7
    unroll   .Llane, 8, table_entry \root, 8*(\block)+.Llane, \number
  .endr
.endm

/* Each table has the rows of its transform in the order of their use. */
.data
.balign 32
forward_table:
  .if N == 1024
    block_row ROOT, 1
  .endif
  unroll   k, N/512, block_row ROOT, N/512+k
  unroll   k, N/64, block_64_rows ROOT, N/64+k

inverse_table:
  unroll   k, N/64, block_64_rows ROOT_INVERSE, N/64+k
  unroll   k, N/512, block_row ROOT_INVERSE, N/512+k
  .if N == 1024
    block_row ROOT_INVERSE, 1
  .endif

/* The passes over the polynomial at x10. Each takes its twiddles from x11, which moves on, and
   keeps its place in x5. */

.macro pass_1024 butterfly
  .if N == 1024
    bn.ld    w_twiddles, 0(x11++)
    addi     x5, x10, 0
    loopi    POLY_ROWS / 2
      bn.ld    w_rows, 0(x5)
      bn.ld    w_rows+1, POLY_BYTES/2(x5)
      \butterfly w_rows, w_rows+1, same_in_each_lane, 1
      bn.st    w_rows+1, POLY_BYTES/2(x5)
      bn.st    w_rows, 0(x5++)
    endloop
  .endif
.endm

.macro pass_512 butterfly, distances:vararg
  addi     x5, x10, 0
  loopi    N / 512
    bn.ld    w_twiddles, 0(x11++)
    loopi    8
      unroll   i, 8, bn.ld w_rows+i, 4*64*i(x5)
      layers   \butterfly, w_rows, same_in_each_lane, \distances
      unroll   i, 8, bn.st w_rows+i, 4*64*i(x5)
      addi     x5, x5, 32
    endloop
    addi     x5, x5, 4 * (512 - 64)
  endloop
.endm

.text

/**
 * The NTT, in place.
 *
 * @param[in] x10: DMEM address of the polynomial
 *
 * clobbered: x5, x11, w0 to w24, ACC
 */
ntt:
  la       x11, forward_table
  pass_1024 forward
  pass_512 forward, 4, 2, 1
  addi     x5, x10, 0
  loopi    N / 64
    unroll   i, 8, bn.ld w_rows+i, 32*i(x5)
    unroll   i, 8, bn.ld w_twiddles+i, 0(x11++)
    layers   forward, w_rows, same_in_each_lane, 4, 2, 1
    transpose w_columns, w_rows
    layers   forward, w_columns, one_for_each_lane, 4, 2, 1
    unroll   i, 8, bn.st w_columns+i, 0(x5++)
  endloop
  ret

/**
 * n times the inverse NTT, in place.
 *
 * @param[in] x10: DMEM address of the polynomial
 *
 * clobbered: x5, x11, w0 to w24, ACC
 */
.type inverse_ntt, @function
inverse_ntt:
  la       x11, inverse_table
  addi     x5, x10, 0
  loopi    N / 64
    unroll   i, 8, bn.ld w_columns+i, 32*i(x5)
    unroll   i, 8, bn.ld w_twiddles+i, 0(x11++)
    layers   inverse, w_columns, one_for_each_lane, 1, 2, 4
    transpose w_rows, w_columns
    layers   inverse, w_rows, same_in_each_lane, 1, 2, 4
    unroll   i, 8, bn.st w_rows+i, 0(x5++)
  endloop
  pass_512 inverse, 1, 2, 4
  pass_1024 inverse
  ret

/* Multiplying b by 1 / q mod 2^32 makes it the factor f for t = b / -2^32. SCALE = -2^32 / n makes
   up for that, and for the n of the inverse transform. */
plantard_factor SCALE_FACTOR, (Q-(1<<(32-LOG_N))%Q)

/**
 * a = a b mod (x^n + 1, q).
 *
 * @param[in] x12: DMEM address of a
 * @param[in] x13: DMEM address of b, which is overwritten
 *
 * clobbered: x5, x10, x11, x13, w0 to w24, ACC
 */
multiply:
  addi     x10, x13, 0
  jal      x1, ntt
  addi     x10, x12, 0
  jal      x1, ntt

  splat    w2, Q_INVERSE
  splat    w3, SCALE_FACTOR
  addi     x5, x12, 0
  loopi    POLY_ROWS
    bn.ld    w1, 0(x13++)
    bn.ld    w0, 0(x5)
    bn.mulv.8s w1, w1, w2
    bn.mulv.8s w_product, w0, w1
    plantard_reduce w0
    bn.mulv.8s w_product, w0, w3
    plantard_reduce w0
    bn.st    w0, 0(x5++)
  endloop
  jal      x0, inverse_ntt
