/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The NTT and its inverse, on the polynomial in F, and the sums that end an inverse. */

/* F = NTT(F): Algorithm 9. Coefficients are in [0, q) before and after. Changes x5 and TW. */
.macro ntt
  addi     x5, x_tables, ntt_zetas - tables
  bn.ldt   0(x5++)
  ntt_layers kem, F, VECTORS, x5
.endm

.text

/**
 * F = 128 NTT^-1(F): Algorithm 10 without its last step, which add_scaled supplies.
 *
 * Coefficients are in [0, q) before and after. Constant time.
 *
 * clobbered: x5, w0 to w15, TW
 */
inverse_ntt:
  addi     x5, x_tables, intt_zetas - tables
  bn.ldt   0(x5++)
  intt_layers kem, F, VECTORS, x5
  ret

.ifndef MASKED
/**
 * G = F / 128 + a polynomial with eta2, from the PRF that start_prf began. Constant time.
 *
 * clobbered: w16 to w31, TW, the sponge
 */
scale_and_add_noise:
  each_vector kc.cbd G+i, 2
  bn.ldt   (scale-tables)(x_tables)
  /* Falls through. */

/**
 * G = G + c F.
 *
 * Coefficients are in [0, q) before and after. Constant time.
 *
 * @param[in] TW: a scalar_row of c
 *
 * clobbered: w16 to w31
 */
.type add_scaled, @function
add_scaled:
  each_vector bn.qmac.kem G+i, F+i, tw[0]
  ret
.endif
