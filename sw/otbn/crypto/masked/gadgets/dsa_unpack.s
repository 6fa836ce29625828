/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* From packed fields in XOR shares to a polynomial in shares that add up to it modulo q.

   Share 0 of a coefficient is a fresh mask, and the masked adder gives share 1: the field less
   that mask. The two shares take turns in SB, so each vector first reloads its row. */

.equ w_field_1, w1
.equ w_field_0, w2
.equ w_mask,    w4
.equ w_unused,  w7
.equ w_old_0,   w8
.equ w_old_1,   w11
.equ w_masked,  w3

.macro load_fields wdr, width, pointer
  .if 32 % \width
    addi     \pointer, \pointer, -1
    bn.ldp.8s \wdr, 1, \pointer++
  .endif
  bn.ldp.8s \wdr, \width, \pointer++
.endm

.macro unpack_prepare width, subtract
  load_fields w_field_1, \width, x12
  clear_buffer w_unused
  load_fields w_field_0, \width, x10
  .if \subtract
    bn.ld    w_old_0, 0(x11)
  .endif
  sec.rndq.dsa w_mask
  clear_buffer w_unused
.endm

.macro unpack_launch width, subtract
  sec.put  w_field_0, w_mask
  .if \subtract
    gap
    sec.subq.dsa.join w_field_1, w_zero
    gap
    bn.qsub.dsa w_old_0, w_mask, w_old_0
    bn.st    w_old_0, 0(x11++)
    clear_write
  .else
    bn.st    w_mask, 0(x11++)
    clear_write
    sec.subq.dsa.join w_field_1, w_zero
  .endif
.endm

.macro unpack_fetch width, subtract
  .if \subtract
    bn.ld    w_old_1, 0(x13)
    sec.get.s1 w_masked
    bn.qsub.dsa w_old_1, w_masked, w_old_1
    bn.st    w_old_1, 0(x13++)
  .else
    sec.get.s1 w_masked
    bn.st    w_masked, 0(x13++)
  .endif
  clear_write
.endm

.macro unpack_routine name, width, subtract
.type \name, @function
\name:
  li       x5, SHARE_1
  add      x12, x10, x5
  add      x13, x11, x5
  addi     x5, x0, -1
  csrrw    x0, sec_join_mask, x5
  bn.broadcast w_zero, x0
  stream   unpack_prepare, unpack_launch, unpack_fetch, \width, \subtract
  clear_read
  sec.clear low
  ret
.endm

.text

/**
 * dsa_unpack_N: f = 256 fields of N bits. dsa_unpack_less_N: f = those fields - f.
 *
 * Every field has a mask of its own. Constant time.
 *
 * @param[in,out] x10: DMEM address of the fields, after a row that is neutral or of the same
 *                     share; left just past them
 * @param[in]     x11: DMEM address of f
 *
 * clobbered: x5, x10 to x13, w0 to w15, TW, SB
 */
dsa_unpack:
  unpack_routine dsa_unpack_3, 3, 0
  unpack_routine dsa_unpack_4, 4, 0
  unpack_routine dsa_unpack_18, 18, 0
  unpack_routine dsa_unpack_20, 20, 0
  unpack_routine dsa_unpack_less_20, 20, 1
