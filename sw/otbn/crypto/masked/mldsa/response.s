/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The response z = y + c s1: lines 18, 20 and 23 of Algorithm 7.

   A polynomial of y that has a slot is there as its NTT, and z replaces it in shares modulo q.
   ML-DSA-65 has two more and ML-DSA-87 six, which are taken in pairs, in XOR shares
   (dsa_response.s). Only the last pair's c s1 is still there when z may be revealed. */

/* Call a gadget's routine for each quarter of a polynomial, and then `end`. If x6 is 0,
   this is a pair's first, and the second's y is squeezed meanwhile. */
.macro quarters quarter, end
  .irp block, 0, 1, 2, 3, 4
    .if \block < 4
      jal      x1, \quarter
    .else
      jal      x1, \end
    .endif
    bne      x6, x0, .Lsecond\@_\block
    jal      x1, dsa_squeeze_\block
.Lsecond\@_\block:
  .endr
.endm

/* The arguments of dsa_begin_check and dsa_begin_reveal, for the polynomial that x_count names. */
.macro response_arguments
  la       x10, squeezed
  la       x11, operand
  andi     x6, x_count, 1
  lw       x7, SET_Z_BOUND(x_set)
.endm

.text

/**
 * Go to the first polynomials of s1 and of this pass's y that have no slot.
 *
 * @param[out] x_count: how many polynomials there are from those on
 *
 * clobbered: x5, x6, x_nonce, x_count, x_secret, w0 to w15, TW, the masked state
 */
rewind:
  addi     x6, x0, W_ROWS / POLY_ROWS
  sub      x6, x6, x_k
  la       x_secret, key_s1
  lw       x5, SET_S_ROWS(x_set)
  slli     x5, x5, 5
  loop     x6
    add      x_secret, x_secret, x5
  endloop
  sub      x_count, x_l, x6
  sub      x_nonce, x_kappa, x_count
  jal      x0, dsa_start_stream

/**
 * operand = beta - c s1 for the next pair of polynomials, in XOR shares. Meanwhile squeezes the
 * first one's y. Constant time.
 *
 * clobbered: x5 to x7, x10 to x15, x_nonce, x_side, x_poly, x_secret, w0 to w31, TW, FG0, FG1, SB,
 *            the masked state
 */
multiply_pair:
  jal      x1, dsa_squeeze_0
  addi     x10, x_secret, 0
  la       x11, operand
  beq      x_eta_4, x0, 1f
  jal      x1, dsa_unpack_pair_4
  li       x11, Q-4*(1+(1<<PAIR_SHIFT))
  jal      x0, 2f
1:
  jal      x1, dsa_unpack_pair_3
  li       x11, Q-2*(1+(1<<PAIR_SHIFT))
2:
  addi     x_secret, x14, 0
  .irp block, 1, 2
    jal      x1, dsa_squeeze_\block
    jal      x1, multiply_secret
    jal      x1, poly_intt
    side_of  x_poly, operand
    jal      x1, store_share
  .endr
  jal      x1, dsa_squeeze_3
  li       x5, 1<<(Y_BITS-1)
  lw       x11, SET_Z_BOUND(x_set)
  sub      x5, x5, x11
  slli     x11, x5, PAIR_SHIFT
  add      x11, x11, x5
  la       x10, operand
  jal      x1, dsa_to_xor_shares
  jal      x0, dsa_squeeze_4

/**
 * Compute z, and check its norm.
 *
 * @param[out] x11: 0 if the pass is rejected
 *
 * clobbered: x5 to x7, x10 to x15, x_nonce, x_side, x_count, x_poly, x_secret, x_slot, w0 to w31,
 *            TW, FG0, FG1, SB, MOD, the masked state
 */
check_z:
  la       x_secret, key_s1
  addi     x_slot, x_w_end, 0
  addi     x_count, x_l, 0
decided_z:
  jal      x1, unpack_secret
  loopi    2
    jal      x1, multiply_secret
    add      x_poly, x_slot, x_side
    addi     x10, x_poly, 0
    jal      x1, poly_add
    jal      x1, poly_intt
    jal      x1, store_share
    nop
  endloop
decide_z:
  addi     x10, x_slot, 0
  addi     x11, x0, 1
  lw       x12, SET_Z_BOUND(x_set)
  add      x13, x12, x12
  addi     x13, x13, -1
  jal      x1, dsa_avoids
  beq      x11, x0, 2f
  addi     x_slot, x_slot, POLY_BYTES
  addi     x_count, x_count, -1
  beq      x_count, x0, 2f
  la       x5, operand
  bne      x_slot, x5, decided_z

decided_pair:
  bn.st    w_zero, POLY_BYTES(x_slot)   /* the gadgets read the row after `operand` */
  jal      x1, rewind
1:
  jal      x1, multiply_pair
decide_pair:
  response_arguments
  jal      x1, dsa_begin_check
  quarters dsa_check_quarter, dsa_end_check
  beq      x11, x0, 2f
  addi     x_count, x_count, -1
  beq      x6, x0, decide_pair
  twice    bne x_count, x0, 1b
2:
  twice    ret

/**
 * Store -z at w_vector, computing again what check_z has not kept. Constant time.
 *
 * @param[in] x_slot: as check_z left it, past the last slot in use
 *
 * clobbered: x5 to x7, x10 to x15, x_row, x_nonce, x_side, x_count, x_poly, x_secret, w0 to w31,
 *            TW, FG0, FG1, SB, the masked state
 */
reveal_z:
  addi     x_nonce, x_kappa, -2
  jal      x1, dsa_start_stream
  addi     x10, x_w_end, 0
  la       x11, w_vector
  li       x12, Q-1
  addi     x13, x0, 0
1:
  jal      x1, reveal_slot
  bne      x10, x_slot, 1b
  /* pack_z reads a row past the end, which must not be a share. */
  addi     x_row, x11, 0
  slli     x5, x_l, 10   /* times POLY_BYTES */
  la       x13, w_vector
  add      x13, x13, x5
  bn.st    w_zero, 0(x13)
  beq      x13, x_row, 3f

  /* The last pair, and then any others. */
  jal      x1, finish_stream
  addi     x13, x13, -2 * POLY_BYTES
  jal      x1, reveal_pair
  bne      x_eta_4, x0, 3f
  jal      x1, rewind
  loopi    2
    jal      x1, multiply_pair
    addi     x13, x_row, 0
    jal      x1, reveal_pair
    addi     x_row, x13, 0
  endloop
3:
  ret

/**
 * Reveal -z of the pair that multiply_pair has prepared. Constant time.
 *
 * @param[in,out] x13: DMEM address for it; left just past it
 *
 * clobbered: x5 to x7, x10 to x15, x_nonce, x_count, w0 to w31, TW, FG0, FG1, SB, the masked state
 */
reveal_pair:
  addi     x_count, x0, 0
  loopi    2
    response_arguments
    jal      x1, dsa_begin_reveal
    quarters dsa_reveal_quarter, dsa_end_reveal
    addi     x_count, x0, 1
  endloop
  ret

/**
 * dsa_reveal, for a polynomial of z in its slot.
 *
 * clobbered: x5, x10, x11, w0 to w15, TW
 */
reveal_slot:
  dsa_reveal mark_z, 32
  ret
