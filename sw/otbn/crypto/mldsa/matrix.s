/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The product of the matrix A-hat and the vector at x_vector, a row at a time. A-hat is never
   stored: each entry is sampled (ExpandA, Algorithm 32) as it is multiplied.

   A SHAKE128 block gives seven vectors. They are drawn at once, which starts the next
   permutation, and multiplied while that runs. Seven samples and rho need eight registers, so of
   each seven vectors of the sum, the last two wait in DMEM and lend theirs. */

.equ w_a0,  w5
.equ w_a1,  w6
.equ w_a2,  w12
.equ w_a3,  w13
.equ w_a4,  w19
.equ w_a5,  w20
.equ w_a6,  w26
.equ w_rho, w27

/* Store NTT(P) / 256 at x_poly, as the next polynomial of the vector. This is the end of a loop's
   body, which cannot be a call. */
.macro append_to_vector
  la       x10, scale_vector
  jal      x1, poly_ntt_scaled
  jal      x1, poly_store
  nop
.endm

/* Load or store the vectors that lend their registers. */
.macro move_spill op
  .irp block, 0, 1, 2, 3
    \op w5+7*\block, 64*\block(x_poly)
    \op w6+7*\block, 64*\block+32(x_poly)
  .endr
.endm

/* Start RejNTTPoly (Algorithm 30) on entry x_entry, and move on to the next entry. */
.macro start_entry
  kc.init  shake128
  kc.absorb w_rho, 32
  kc.absorbx x_entry, 2
  kc.pad   SHAKE_PAD
  addi     x_entry, x_entry, 1
  andi     x5, x_entry, 255
  bne      x5, x_l, 1f
  sub      x_entry, x_entry, x_l
  addi     x_entry, x_entry, 256
1:
.endm

/* sum = sample * the vector's next row, or with `add`, sum += that. */
.macro product add, sum, sample
  .if \add
    bn.qmac.dsa \sum, \sample, tw, x10++
  .else
    bn.qmult.dsa \sum, \sample, tw, x10++
  .endif
.endm

/* Multiply by the entry that has been started, and start the next. */
.macro multiply_entry add
  .irp block, 0, 1, 2, 3
    .irp sample, w_a0, w_a1, w_a2, w_a3, w_a4, w_a5, w_a6
      kc.uniform.dsa \sample
    .endr
    product \add, w0+7*\block, w_a0
    product \add, w1+7*\block, w_a1
    .if \add
      bn.ld    w_a0, 64*\block(x_poly)
      bn.ld    w_a1, 64*\block+32(x_poly)
    .endif
    product \add, w2+7*\block, w_a2
    product \add, w3+7*\block, w_a3
    product \add, w4+7*\block, w_a4
    product \add, w_a0, w_a5
    product \add, w_a1, w_a6
    bn.st    w_a0, 64*\block(x_poly)
    bn.st    w_a1, 64*\block+32(x_poly)
  .endr
  .irp sample, w_a0, w_a1, w_a2, w_a3
    kc.uniform.dsa \sample
  .endr
  start_entry
  product \add, w28, w_a0
  product \add, w29, w_a1
  product \add, w30, w_a2
  product \add, w31, w_a3
.endm

.text

/**
 * Begin a product. Nothing else may use the sponge until its last row is done.
 *
 * TW runs one row ahead, so the first row of `work`, which follows the vector, is made readable.
 *
 * clobbered: x5, x_entry, w0, w_rho, the sponge
 */
matrix_start:
  bn.ld    w_rho, 0(x_rho)
  addi     x_entry, x0, 0
  start_entry
  bn.broadcast w0, x0
  la       x5, work
  bn.st    w0, 0(x5)
  ret

/**
 * P = the product's next row, or for matrix_row_add, P += that row.
 *
 * The time depends on rho alone.
 *
 * @param[in] x_poly: DMEM address of SPILL_ROWS rows that it may overwrite
 *
 * clobbered: x5, x6, x10, x_entry, w0 to w31, TW, the sponge
 */
matrix_row:
  bn.ld    w_rho, 0(x_rho)
  addi     x10, x_vector, 0
  bn.ldt   0(x10++)
  multiply_entry 0
  addi     x6, x_l, -1
  jal      x0, .Ladd_entries

matrix_row_add:
  move_spill bn.st
  bn.ld    w_rho, 0(x_rho)
  addi     x10, x_vector, 0
  bn.ldt   0(x10++)
  addi     x6, x_l, 0
.Ladd_entries:
  loop     x6
    multiply_entry 1
  endloop
  move_spill bn.ld
  ret
