/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Noise polynomials: SamplePolyCBD_eta(PRF_eta(seed, N)), Algorithm 8.

   Starting the PRF is a step of its own, so that other work can run during its permutation. */

/* Start PRF(NOISE_SEED, x_nonce). Changes w31. */
.macro start_prf
  bn.ld    w31, NOISE_SEED(x_secrets)
  kc.init  shake256
  kc.absorb w31, 32
  kc.absorbx x_nonce, 1
  kc.pad   SHAKE_PAD
.endm

/* F = a polynomial with eta1, from the PRF that start_prf began. */
.macro sample_eta1
  beq      x_k, x_two, 1f
  each_vector kc.cbd F+i, 2
  jal      x0, 2f
1:
  each_vector kc.cbd F+i, 3
2:
.endm
