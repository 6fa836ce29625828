/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Arithmetic on the polynomial P in w0 to w31. A second operand comes from DMEM through TW.
   Coefficients are in [0, q) before and after, and every routine takes constant time. */

.text

/**
 * P = a polynomial in DMEM.
 *
 * @param[in,out] x_aux: its address; left just past it
 *
 * clobbered: x_aux, w0 to w31
 */
poly_load:
  each_vector bn.ld w0+V, 0(x_aux++)
  ret

/**
 * P = a polynomial in DMEM, with a constant added to each coefficient.
 *
 * @param[in,out] x10: its address; left just past it
 * @param[in]     x11: the constant
 *
 * clobbered: x10, w0 to w31, TW
 */
poly_load_plus:
  bn.broadcast w31, x11
  each_pair x10, bn.qaddt.dsa w0+V, w31, tw
  ret

/**
 * Store P.
 *
 * @param[in,out] x_poly: DMEM address; left just past the polynomial
 *
 * clobbered: x_poly
 */
poly_store:
  each_vector bn.st w0+V, 0(x_poly++)
  ret

/**
 * P = P + f, or P - f.
 *
 * @param[in,out] x10: DMEM address of f; left just past it
 *
 * clobbered: x10, w0 to w31, TW
 */
poly_add:
  each_pair x10, bn.qaddt.dsa w0+V, w0+V, tw
  ret

poly_subtract:
  each_pair x10, bn.qsubt.dsa w0+V, w0+V, tw
  ret

/**
 * P = P o `challenge`, coefficient by coefficient (Algorithm 45).
 *
 * clobbered: x10, w0 to w31, TW
 */
multiply_by_challenge:
  la       x10, challenge
  each_pair x10, bn.qmult.dsa w0+V, w0+V, tw
  ret

/**
 * P = NTT(factor * P).
 *
 * The first layer's twiddle carries the factor to the upper half, so only the lower needs a pass.
 *
 * @param[in] x10: DMEM address of the factor's scaled_zetas
 *
 * clobbered: x5, w0 to w31, TW
 */
poly_ntt_scaled:
  bn.ldt   0(x10)
  unroll   V, POLY_ROWS/2, bn.qmult.dsa w0+V, w0+V, tw[0]
  low_address x5, ntt_zetas+32
  jal      x0, .Lntt_layers

/**
 * P = NTT(P), Algorithm 41.
 *
 * clobbered: x5, w0 to w31, TW
 */
.type poly_ntt, @function
poly_ntt:
  low_address x5, ntt_zetas
  bn.ldt   0(x5++)
.Lntt_layers:
  ntt_layers dsa, w0, POLY_ROWS, x5
  ret

/**
 * P = 256 * NTT^-1(P), Algorithm 42 without its last step.
 *
 * clobbered: x5, w0 to w31, TW
 */
poly_intt:
  low_address x5, intt_zetas
  bn.ldt   0(x5++)
  intt_layers dsa, w0, POLY_ROWS, x5
  ret

/**
 * Is the infinity norm of P at least a bound?
 *
 * @param[in]  x10: the bound, from 1 to (q - 1) / 2
 * @param[out] x10: 1 if it is, else 0
 *
 * clobbered: x10, x11, FG0
 */
poly_norm_reaches:
  li       x11, Q+1
  sub      x11, x11, x10
  /* Falls through. */

/**
 * Does a coefficient of P lie in [low, high)?
 *
 * @param[in]  x10: low
 * @param[in]  x11: high
 * @param[out] x10: 1 if one does, else 0
 *
 * clobbered: x10, FG0
 */
.type poly_any_between, @function
poly_any_between:
  csrrw    x0, fg0, x0
  each_vector bn.anyv.8s w0+V, x10, x11
  csrrs    x10, fg0, x0
  twice    ret
