/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The secret polynomials that come from SHAKE256: s1 and s2, and the mask y. */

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
