/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* From packed fields in XOR shares to a polynomial in shares that add up to it modulo q.

   Share 0 of a coefficient is a fresh mask, and the masked adder gives share 1: the field less
   that mask. The two shares take turns in SB, so each vector first reloads its row. */

.equ w_field_1, w1
.equ w_field_0, w2
.equ w_mask,    w4
.equ w_unused,  w7
.equ w_masked,  w3

/* The second field of a pair, for each share: as it is loaded, and shifted into its place. */
.equ w_second_1,  w13
.equ w_shifted_1, w12
.equ w_second_0,  w14
.equ w_shifted_0, w15

/* Load a vector at `pointer`. `behind` is a vector before it, and puts that one's row in SB. */
.macro load_fields wdr, width, pointer, behind
  .if 32 % \width
    bn.ldp.8s \wdr, \width, \behind++
  .endif
  bn.ldp.8s \wdr, \width, \pointer++
.endm

.macro unpack_share share, width, pair, first, first_behind, second, second_behind
  .if \pair
    load_fields w_second_\share, \width, \second, \second_behind
  .endif
  load_fields w_field_\share, \width, \first, \first_behind
  .if \pair
    bn.shv.8s w_shifted_\share, w_second_\share << PAIR_SHIFT
    bn.addv.8s w_field_\share, w_field_\share, w_shifted_\share
  .endif
.endm

.macro unpack_prepare width, pair
  unpack_share 1, \width, \pair, x12, x5, x15, x7
  clear_buffer w_unused
  unpack_share 0, \width, \pair, x10, x6, x14, x_poly
  sec.rndq.dsa w_mask
  clear_buffer w_unused
.endm

.macro unpack_launch width, pair
  sec.put  w_field_0, w_mask
  bn.st    w_mask, 0(x11++)
  clear_write
  sec.subq.dsa.join w_field_1, w_zero
.endm

.macro unpack_fetch width, pair
  sec.get.s1 w_masked
  bn.st    w_masked, 0(x13++)
  clear_write
.endm

.macro unpack_routine name, width, pair
.type \name, @function
\name:
  li       x5, SHARE_1
  add      x12, x10, x5
  add      x13, x11, x5
  addi     x5, x0, -1
  csrrw    x0, sec_join_mask, x5
  bn.broadcast w_zero, x0
  .if \pair
    addi     x14, x10, 32 * \width
    addi     x15, x12, 32 * \width
  .endif
  .if 32 % \width
    addi     x6, x10, -\width
    addi     x5, x12, -\width
    .if \pair
      addi     x_poly, x14, -\width
      addi     x7, x15, -\width
    .endif
  .endif
  stream   unpack_prepare, unpack_launch, unpack_fetch, \width, \pair
  clear_read
  sec.clear low
  ret
.endm

.text

/**
 * dsa_unpack_N: f = 256 fields of N bits. Every field has a mask of its own. Constant time.
 *
 * @param[in,out] x10: DMEM address of the fields, after a row that is neutral or of the same
 *                     share; left just past them
 * @param[in]     x11: DMEM address of f
 *
 * clobbered: x5, x6, x10 to x13, w0 to w15, TW, SB
 */
dsa_unpack:
  unpack_routine dsa_unpack_3, 3, 0
  unpack_routine dsa_unpack_4, 4, 0
  unpack_routine dsa_unpack_18, 18, 0
  unpack_routine dsa_unpack_20, 20, 0

/**
 * dsa_unpack_pair_N: the same, plus 2^PAIR_SHIFT times the 256 fields that follow.
 *
 * @param[out] x14: the address past those
 *
 * clobbered: x5 to x7, x10 to x15, x_poly, w0 to w15, TW, SB
 */
dsa_unpack_pair:
  unpack_routine dsa_unpack_pair_3, 3, 1
  unpack_routine dsa_unpack_pair_4, 4, 1
