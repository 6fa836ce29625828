/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The response z = y + c s1 in XOR shares, for gamma1 = 2^19.

   SHAKE gives Y = gamma1 - y in XOR shares, and c s1 is so small that a pair of its polynomials can
   be computed and converted as one. So y needs no conversion. With F = beta - c s1,

       v = Y + F = gamma1 + beta - z,

   and |z| < gamma1 - beta exactly when v mod 2^20 is above 2 beta. A second addition finds that.

   Each routine on v takes a quarter of the polynomial, so that the caller can put the next Y in
   the place of what has been read. Between its steps, w16 to w31, x10 to x15 and the adder are in
   use. Needs common/ntt.inc, dsa_unpack.s and dsa_range.s. */

.equ Y_BITS, 20

.macro mark_z
  reveal   "z of the accepted signature"
.endm

.equ w_y_0,        w16
.equ w_y_1,        w19
.equ w_pair_0,     w21
.equ w_pair_1,     w22
.equ w_f_0,        w17
.equ w_f_1,        w18
.equ w_v_0,        w20
.equ w_v_1,        w23
.equ w_count_0,    w24   /* from bit 20 up, how many of a lane's coefficients have passed */
.equ w_count_1,    w27
.equ w_field_bits, w25   /* of the pair, those of F */
.equ w_unshift,    w26   /* the factor that shifts them down */
.equ w_low_bits,   w28
.equ w_high_bits,  w29
.equ w_constant,   w30
.equ w_kept_row,   w31

.macro convert_prepare
  bn.ld    w1, SHARE_1(x10)
  clear_read
  bn.ld    w2, 0(x10++)
  bn.qsub.dsa w2, w3, w2
  clear_read
.endm

.macro convert_launch
  sec.put  w2, w_zero
  gap
  sec.subq.dsa w_zero, w1
.endm

.macro convert_fetch
  sec.get.s0 w5
  bn.st    w5, 0(x11)
  clear_write
  sec.get.s1 w6
  bn.st    w6, SHARE_1(x11++)
  clear_write
.endm

/* Load one share of the next Y, finish its F, and load the pair's vector after that. */
.macro load_terms share, pointer, behind, pair:vararg
  bn.qmul.dsa w_f_\share, w_f_\share, w_unshift
  load_fields w_y_\share, Y_BITS, \pointer, \behind
  bn.ld    w_pair_\share, \pair
.endm

/* Start adding the oldest v to the count, below which stands 2^20 - 2 beta - 1. */
.macro count_step
  .irp share, 0, 1
    sec.get.s\share w_count_\share
    bn.and   w_v_\share, w_v_\share, w_low_bits
    bn.and   w_count_\share, w_count_\share, w_high_bits
    .if \share == 0
      bn.xor   w_count_0, w_count_0, w_constant
      sec.put  w_v_0, w_count_0
    .else
      sec.add  w_v_1, w_count_1
    .endif
    bn.and   w_f_\share, w_pair_\share, w_field_bits
    clear_flags
  .endr
.endm

.text

/**
 * Replace f, in shares modulo q, by XOR shares of a constant less f. Constant time.
 *
 * @param[in] x10: DMEM address of f
 * @param[in] x11: the constant
 *
 * clobbered: x10, x11, w0 to w15, TW
 */
dsa_to_xor_shares:
  bn.broadcast w_zero, x0
  bn.broadcast w3, x11
  addi     x11, x10, 0
  stream   convert_prepare, convert_launch, convert_fetch
  sec.clear low
  ret

/**
 * Begin on a polynomial of v, to check it or to reveal it. This starts sums of zeros, so that the
 * first vector has some to fetch. Constant time.
 *
 * @param[in] x10: DMEM address of Y, after a row that is neutral or of the same share
 * @param[in] x11: DMEM address of a pair of F. The row after it is read too
 * @param[in]  x6: 0 for the pair's first, else its second
 * @param[in]  x7: gamma1 - beta
 * @param[in] x13: to reveal, the DMEM address for -z, after a public row
 *
 * clobbered: x5, x7, x10 to x15, w0 to w31, TW, FG0, FG1
 */
dsa_begin_check:
  sec.clear all
  loopi    2
    sec.put  w_zero, w_zero
    sec.add  w_zero, w_zero
  endloop
  add      x7, x7, x7
  addi     x7, x7, -1
  jal      x0, .Lbegin_response
dsa_begin_reveal:
  sec.clear all
  li       x5, (1<<Y_BITS)-1
  csrrw    x0, sec_join_mask, x5
  sec.put  w_zero, w_zero
  mark_z
  sec.add.join w_zero, w_zero
  addi     x13, x13, -32
  bn.ld    w_kept_row, 0(x13)
  sub      x7, x5, x7
  addi     x7, x7, 1
.Lbegin_response:
  bn.broadcast w_constant, x7
  splat    w_low_bits, (1<<Y_BITS)-1
  bn.not   w_high_bits, w_low_bits
  addi     x5, x0, (1<<PAIR_SHIFT)-1
  addi     x7, x0, 1
  beq      x6, x0, 1f
  slli     x5, x5, PAIR_SHIFT
  power_mod .Lunshift, (1<<PAIR_SHIFT), (Q-2), Q
  li       x7, .Lunshift
1:
  bn.broadcast w_field_bits, x5
  bn.broadcast w_unshift, x7

  other_share x12, x10
  addi     x14, x10, -Y_BITS
  addi     x15, x12, -Y_BITS
  load_shares w_pair_0, w_pair_1, 0, SHARE_1, x11
  addi     x11, x11, 32
  .irp share, 0, 1
    bn.and   w_f_\share, w_pair_\share, w_field_bits
    clear_flags
  .endr
  ret

/**
 * Check the next quarter. Constant time.
 *
 * clobbered: x10 to x12, x14, x15, w1, w16 to w27, FG0, FG1, SB
 */
dsa_check_quarter:
  loopi    POLY_ROWS/4
    sec.get.s0 w_v_0
    load_terms 0, x10, x14, 0(x11)
    sec.put  w_y_0, w_f_0
    clear_buffer w1
    load_terms 1, x12, x15, SHARE_1(x11++)
    sec.get.s1 w_v_1
    sec.add  w_y_1, w_f_1
    clear_buffer w1
    count_step
  endloop
  ret

/**
 * Has every coefficient passed? One bit is revealed for the whole polynomial. Constant time.
 *
 * @param[out] x11: 1 if so, else 0
 *
 * clobbered: x5, x11, w0 to w31, TW, FG0, FG1
 */
dsa_end_check:
  fetch_shares w_v_0, w_v_1
  count_step
  bn.broadcast w_zero, x0
  bn.not   w_ones, w_zero
  /* A count of 32 has bit 25 set. */
  .irp share, 0, 1
    sec.get.s\share w_good_\share
    bn.shv.8s w_good_\share, w_good_\share << 31-Y_BITS-5
    bn.shva.8s w_good_\share, w_good_\share >> 31
    gap
  .endr
  jal      x0, dsa_all_set

/* Store the oldest sum as -z. Its two gaps remove share 1. */
.macro store_response
  sec.get.s1 w_count_0
  clear_buffer w1
  bn.qsub.dsa w_count_0, w_count_0, w_constant
  clear_flags
  bn.st    w_count_0, 0(x13++)
.endm

/**
 * Reveal the next quarter of -z. Constant time.
 *
 * clobbered: x10 to x15, w1, w16 to w24, FG0, FG1, SB
 */
dsa_reveal_quarter:
  loopi    POLY_ROWS/4
    load_terms 0, x10, x14, 0(x11)
    sec.put  w_y_0, w_f_0
    bn.and   w_f_0, w_pair_0, w_field_bits
    clear_buffer w1
    clear_flags
    load_terms 1, x12, x15, SHARE_1(x11++)
    mark_z
    sec.add.join w_y_1, w_f_1
    bn.and   w_f_1, w_pair_1, w_field_bits
    store_response
  endloop
  ret

/**
 * Store the last vector, and put back the row that the sum of zeros has overwritten.
 *
 * @param[out] x13: the address past -z
 *
 * clobbered: x13, w0 to w31, FG0, FG1, SB
 */
dsa_end_reveal:
  store_response
  bn.st    w_kept_row, -POLY_BYTES-32(x13)
  sec.clear all
  ret
