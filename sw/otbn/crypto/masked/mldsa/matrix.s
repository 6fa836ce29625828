/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The product of the matrix A-hat and a vector in shares, a column at a time: DMEM has no room for
   the whole vector beside the product. Each entry is sampled once (ExpandA, Algorithm 32) and
   multiplied by both shares.

   A SHAKE128 block gives seven vectors, and their products hide the next permutation. Share 0
   leads through the first 14 vectors and share 1 through the rest, so the shares change over only
   twice an entry. */

.equ w_samples, w0    /* 18 of them */
.equ w_rho,     w18
.equ w_sums,    w20   /* four for each share */

/* Start RejNTTPoly (Algorithm 30) on entry x_entry, and move on to the one below it. */
.macro start_entry
  kc.init  shake128
  kc.absorb w_rho, 32
  kc.absorbx x_entry, 2
  kc.pad   SHAKE_PAD
  addi     x_entry, x_entry, 256
.endm

/* Multiply by row `row` of a polynomial, which is in TW, and fetch the next if there is one. */
.macro product op, sum, sample, row, pointer
  .if \row < POLY_ROWS - 1
    \op      \sum, \sample, tw, \pointer++
  .else
    \op      \sum, \sample, tw
  .endif
.endm

/* Vectors `first` and up of the polynomial at x_row gain, or without `add` become, the products of
   `count` samples from `sample` on and the next rows of the polynomial at x_slot. */
.macro products add, share, pointer, first, sample, count
  .if \count > 4
    products \add, \share, \pointer, \first, \sample, 4
    products \add, \share, \pointer, (\first+4), (\sample+4), (\count-4)
  .else
    .set .Lsum, w_sums + 4 * \share
    .set .Lrow, \share * SHARE_1 + 32 * \first
    .if \add
      unroll   V, \count, bn.ld .Lsum+V, .Lrow+32*V(x_row)
      unroll   V, \count, product bn.qmac.dsa, .Lsum+V, w_samples+\sample+V, \first+V, \pointer
    .else
      unroll   V, \count, product bn.qmult.dsa, .Lsum+V, w_samples+\sample+V, \first+V, \pointer
    .endif
    unroll   V, \count, bn.st .Lsum+V, .Lrow+32*V(x_row)
  .endif
.endm

.macro sample first, count
  unroll   V, \count, kc.uniform.dsa w_samples+\first+V
.endm

/* TW runs one row ahead of its pointer. */
.macro change_over pointer
  clear_write
  clear_read
  bn.ldt   -32(\pointer)
.endm

.macro multiply_entry add
  addi     x12, x_slot, 32
  addi     x13, x11, 32
  bn.ldt   0(x_slot)
  .irp first, 0, 7
    sample   \first, 7
    products \add, 0, x12, \first, \first, 7
  .endr
  change_over x13
  products \add, 1, x13, 0, 0, 14
  .irp first, 0, 7
    sample   \first, 7
    products \add, 1, x13, (14+\first), \first, 7
  .endr
  sample   14, 4
  start_entry
  products \add, 1, x13, 28, 14, 4
  change_over x12
  products \add, 0, x12, 14, 0, 18
  addi     x_row, x_row, POLY_BYTES
.endm

.data
.balign 32
/* A packed field is a bound less its coefficient, so s1 and y arrive negated. */
scale_negated_vector:
  scaled_zetas (Q-INVERSE_256)

.text

/**
 * One share of the polynomial at x_slot = NTT(bound - operand) / 256. Call it for each share.
 * Constant time.
 *
 * @param[in,out] x11: q - bound, for share 0; left 0, for share 1
 *
 * clobbered: x5, x10, x11, x_poly, x_side, w0 to w31, TW, FG0, FG1, SB
 */
transform_operand:
  add      x_poly, x_slot, x_side
  side_of  x10, operand
  jal      x1, poly_load_plus
  la       x10, scale_negated_vector
  jal      x1, poly_ntt_scaled
  addi     x11, x0, 0
  /* Falls through. */

/**
 * Store P, which is one share, and turn to the other.
 *
 * @param[in] x_poly: its DMEM address
 *
 * clobbered: x5, x_poly, x_side, w0 to w31, TW, FG0, FG1, SB
 */
.type store_share, @function
store_share:
  jal      x1, poly_store
  next_share
  ret

/**
 * P = one share of 256 times the inverse NTT of the polynomial at x_row. Constant time.
 *
 * @param[out] x_poly: the address of that share
 *
 * clobbered: x5, x_poly, x_aux, w0 to w31, TW
 */
invert_row:
  add      x_poly, x_row, x_side
  addi     x_aux, x_poly, 0
  jal      x1, poly_load
  jal      x0, poly_intt

/**
 * Begin a column. Nothing else may use the public sponge until its last entry is done.
 *
 * @param[in] x_count: its number
 *
 * clobbered: x5, x_entry, x_row, w_rho, the sponge
 */
start_column:
  la       x5, key_rho
  bn.ld    w_rho, 0(x5)
  addi     x_entry, x_count, 0
  la       x_row, w_vector
  start_entry
  ret

/**
 * Add the column's next entries times the polynomial at x_slot to w_vector. Column 0 overwrites it.
 *
 * The time depends on rho alone.
 *
 * @param[in] x6: how many entries
 *
 * clobbered: x5, x11 to x13, x_entry, x_row, w0 to w31, TW, the sponge
 */
multiply_entries:
  la       x5, key_rho
  bn.ld    w_rho, 0(x5)
  other_share x11, x_slot
  bne      x_count, x0, 1f
  loop     x6
    multiply_entry 0
  endloop
  jal      x0, 2f
1:
  loop     x6
    multiply_entry 1
  endloop
2:
  clear_write
  clear_read
  sec.clear all
  ret
