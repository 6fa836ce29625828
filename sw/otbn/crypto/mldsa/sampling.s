/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The polynomials that come from SHAKE256: s1 and s2, the mask y, and the challenge c. */

/* Start SHAKE256(seed || nonce), with a seed of two rows and a nonce of `bytes` bytes in a GPR. */
.macro start_seeded low, high, nonce, bytes
  kc.init  shake256
  kc.absorb \low, 32
  kc.absorb \high, 32
  kc.absorbx \nonce, \bytes
  kc.pad   SHAKE_PAD
.endm

/* The same with rho'', which is in MOD and ACC. Changes w0 and w1. */
.macro start_from_mask_seed nonce, bytes
  bn.wsrr  w0, mod
  bn.wsrr  w1, acc
  start_seeded w0, w1, \nonce, \bytes
.endm

/* The loop of expand_s. The second half of a polynomial is packed while the next one's permutation
   runs. */
.macro sample_secrets eta, width
  loop     x5
    loopi    POLY_ROWS / 4
      unroll   V, 2, kc.bounded w0+V, \eta
      unroll   V, 2, bn.stp.8s w0+V, \width, x_aux++
    endloop
    unroll   V, POLY_ROWS/2, kc.bounded w0+V, \eta
    addi     x6, x6, 1
    start_seeded w30, w31, x6, 2
    unroll   V, POLY_ROWS/2, bn.stp.8s w0+V, \width, x_aux++
  endloop
.endm

.text

/**
 * ExpandS (Algorithm 33), straight into the packed form of a private key.
 *
 * The time depends on the discarded candidates alone.
 *
 * @param[in,out] x_aux: DMEM address for s1 and s2; left just past them, where t0 goes
 * @param[in]  w30, w31: rho'
 *
 * clobbered: x5, x6, x_aux, w0 to w15, SB, the sponge
 */
expand_s:
  add      x5, x_l, x_k
  addi     x6, x0, 0
  start_seeded w30, w31, x6, 2
  bne      x_eta_4, x0, 1f
  sample_secrets 2, 3
  ret
1:
  sample_secrets 4, 4
  ret

/**
 * P = the next polynomial of the mask y (ExpandMask, Algorithm 34). Constant time.
 *
 * @param[in,out] x_kappa: its nonce; counted up
 *
 * clobbered: x_kappa, w0 to w31, the sponge
 */
expand_mask:
  start_from_mask_seed x_kappa, 2
  addi     x_kappa, x_kappa, 1
  bne      x_set_44, x0, 1f
  each_vector kc.mask w0+V, 20
  ret
1:
  each_vector kc.mask w0+V, 18
  ret

.equ HALF, (Q + 1) / 2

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
