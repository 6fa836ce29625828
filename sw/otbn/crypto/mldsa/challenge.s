/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The challenge c. */

.equ HALF, (Q + 1) / 2

.text

/**
 * challenge = NTT(factor * -c/2), where c = SampleInBall(c-tilde), Algorithm 29.
 *
 * The shuffle stores sign bits as they are, among words of 1/2 mod q. Less 1/2, those are -c/2.
 * Branches and addresses depend on c-tilde, which is public in every pass.
 *
 * @param[in] x10: DMEM address of c-tilde
 * @param[in] x15: DMEM address of the factor's scaled_zetas
 *
 * clobbered: x5 to x7, x10 to x14, x_poly, w0 to w31, TW, the sponge
 */
make_challenge:
  kc.init  shake256
  lw       x11, SET_C_BYTES(x_set)
  jal      x1, absorb_bytes
  kc.pad   SHAKE_PAD
  /* Falls through. */

/**
 * The same, from a sponge that is ready to squeeze.
 *
 * @param[in] x15: DMEM address of the factor's scaled_zetas
 *
 * clobbered: x5 to x7, x10 to x14, x_poly, w0 to w31, TW, the sponge
 */
.type sample_in_ball, @function
sample_in_ball:
  .equ x_signs, x11
  .equ x_more_signs, x12
  .equ x_i, x13   /* the address of c[i] */
  .equ x_j, x14   /* the address of c[j] */

  la       x10, challenge
  li       x5, HALF
  bn.broadcast w1, x5
  addi     x_i, x10, 32
  loopi    POLY_ROWS-1
    bn.st    w1, 0(x_i++)
  endloop
  /* The 64 sign bits reach GPRs through the first row. */
  kc.squeeze w0, 8
  lw       x7, SET_TAU(x_set)
  bn.st    w0, 0(x10)
  lw       x_signs, 0(x10)
  lw       x_more_signs, 4(x10)
  bn.st    w1, 0(x10)

  /* i runs from 256 - tau: through the 32 signs of one word, then tau - 32 of the other. */
  slli     x5, x7, 2
  sub      x_i, x_i, x5
  addi     x6, x0, 32
  loopi    2
    loop     x6
1:
      kc.squeezex x_j
      slli     x_j, x_j, 2
      add      x_j, x_j, x10
      bltu     x_i, x_j, 1b
      lw       x5, 0(x_j)
      sw       x5, 0(x_i)
      andi     x5, x_signs, 1
      sw       x5, 0(x_j)
      srli     x_signs, x_signs, 1
      addi     x_i, x_i, 4
    endloop
    addi     x_signs, x_more_signs, 0
    addi     x6, x7, -32
  endloop

  addi     x_poly, x10, 0
  li       x11, Q-HALF
  jal      x1, poly_load_plus
  addi     x10, x15, 0
  jal      x1, poly_ntt_scaled
  jal      x0, poly_store
