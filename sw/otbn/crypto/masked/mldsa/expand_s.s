/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* s1 and s2: sampling them into their packed form in XOR shares, and unpacking that. */

/* Rows of candidates that nearly always give a polynomial: 5 for eta = 2, and 8 for eta = 4. */
.equ USUAL_ROWS_2, 5
.equ USUAL_ROWS_4, 8

.text

/**
 * ExpandS (Algorithm 33) of rho' in stream_seed, to key_s1.
 *
 * A polynomial may take 640 bytes of SHAKE256, where appendix C of FIPS 204 asks for 481. Needing
 * more ends the run with STATUS_GAVE_UP. The time depends on the discarded candidates alone.
 *
 * clobbered: x5, x6, x10 to x14, x_nonce, x_side, x_count, x_secret, w0 to w31, TW, FG0, FG1, SB,
 *            the sponge, the masked state
 */
expand_s:
  la       x_secret, key_s1
  add      x_count, x_l, x_k
  addi     x_nonce, x0, 0
  jal      x1, dsa_start_stream
  jal      x1, dsa_squeeze_0
  loop     x_count
    jal      x1, dsa_squeeze_1
    jal      x1, dsa_start_stream
    addi     x11, x0, USUAL_ROWS_2
    beq      x_eta_4, x0, 1f
    addi     x11, x0, USUAL_ROWS_4
1:
    jal      x1, choose_candidates
    bgeu     x13, x14, 2f
    jal      x1, choose_from_whole_stream
2:
    jal      x1, dsa_squeeze_0
    jal      x1, pack_candidates
    nop
  endloop
  ret

/**
 * Hash the polynomial's stream again, and choose from all of it.
 *
 * clobbered: x5, x6, x10 to x14, x_nonce, w0 to w15, TW, FG0, FG1, SB, the sponge, the masked state
 */
choose_from_whole_stream:
  addi     x_nonce, x_nonce, -2
  jal      x1, squeeze_stream
  addi     x11, x0, SQUEEZED_ROWS
  jal      x1, choose_candidates
  bltu     x13, x14, give_up
  ret

/**
 * Fill `squeezed` for x_nonce, and start on the next nonce. Constant time.
 *
 * clobbered: x5, x_nonce, w0 to w15, TW, the masked state
 */
squeeze_stream:
  jal      x1, dsa_start_stream
/* The same for the hash that has been started. */
finish_stream:
  .irp block, 0, 1, 2, 3
    jal      x1, dsa_squeeze_\block
  .endr
  jal      x0, dsa_squeeze_4

/**
 * Gather the candidates that CoeffFromHalfByte (Algorithm 15) keeps at w_vector.
 *
 * @param[in]       x11: the number of rows of `squeezed` to look at
 * @param[out] x13, x14: x13 is below x14 if fewer than 256 are kept
 *
 * clobbered: x5, x6, x10, x12 to x14, w0 to w15, TW, FG0, FG1, SB, the sponge
 */
choose_candidates:
  li       x13, (16-15)*0x11111111
  beq      x_eta_4, x0, 1f
  li       x13, (16-9)*0x11111111
1:
  la       x10, squeezed
  la       x12, work
  jal      x1, dsa_judge_candidates
  .irp side, SHARE_1, 0
    la       x10, squeezed+\side
    la       x12, work
    la       x13, w_vector+\side
    addi     x14, x13, 16 * 32
    jal      x1, dsa_gather
  .endr
  ret

/**
 * Pack the 256 candidates at w_vector as BitPack does their coefficients. Constant time.
 *
 * @param[in,out] x_secret: DMEM address for the polynomial; left just past it
 *
 * clobbered: x5, x10, x11, x_side, x_secret, w0 to w31, TW, FG0, FG1, SB
 */
pack_candidates:
  /* For eta = 4 a candidate is its own field. */
  addi     x11, x_secret, 0
  bne      x_eta_4, x0, 1f
  la       x11, operand
1:
  loopi    2
    side_of  x10, w_vector
    unroll   V, 16, bn.ld w0+V, 0(x10++)
    add      x10, x11, x_side
    unroll   V, 16, bn.stp.16h w0+V, 4, x10++
    next_share
  endloop
  beq      x_eta_4, x0, 2f
  addi     x_secret, x_secret, 4 * 32
  ret
2:
  addi     x10, x11, 0
  jal      x1, dsa_modulo_5
  loopi    2
    add      x10, x11, x_side
    each_vector bn.ldp.8s w0+V, 4, x10++
    add      x10, x_secret, x_side
    each_vector bn.stp.8s w0+V, 3, x10++
    next_share
  endloop
  addi     x_secret, x_secret, 3 * 32
  ret

/**
 * operand = eta less the next polynomial of s1 or s2, under fresh masks. Constant time.
 *
 * @param[in,out] x_secret: DMEM address of its packed form; left just past that
 * @param[out]         x11: q - eta
 *
 * clobbered: x5, x6, x10 to x13, x_secret, w0 to w15, TW, SB
 */
unpack_secret:
  addi     x10, x_secret, 0
  la       x11, operand
  bne      x_eta_4, x0, 1f
  jal      x1, dsa_unpack_3
  li       x11, Q-2
  addi     x_secret, x10, 0
  ret
1:
  jal      x1, dsa_unpack_4
  li       x11, Q-4
  addi     x_secret, x10, 0
  ret
