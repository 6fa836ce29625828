/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The parameter sets of FIPS 204, and the tables that follow from them. */

/* Where each value stands in a parameter set's record. */
.equ SET_L,         0
.equ SET_TAU,       4
.equ SET_OMEGA,     8
.equ SET_ETA,       12
.equ SET_CACHED,    16   /* how many polynomials of s2 fit in the cache: see sign.s */
.equ SET_Z_BOUND,   20   /* gamma1 - beta */
.equ SET_C_BYTES,   24   /* of c-tilde */
.equ SET_S_ROWS,    28   /* of a polynomial of s1 or s2 */
.equ SET_M,         32   /* (q - 1) / (2 gamma2); first in its row, for TW */
.equ SET_R0_LOW,    36   /* see check_low_bits */
.equ SET_R0_HIGH,   40
.equ SET_PK_BYTES,  44
.equ SET_SK_ROWS,   48
.equ SET_SK_S2,     52   /* offsets in a private key */
.equ SET_SK_REST,   56   /* of s2, after its cached polynomials */
.equ SET_SK_T0,     60
.equ SET_LABEL,     64
.equ SET_BYTES,     96

.macro parameter_set name, k, l, eta, tau, lambda, log_gamma1, m, omega
  .set .Lbeta, \tau * \eta
  .set .Ls_rows, 2 + \eta / 2   /* bitlen(2 eta) */
  .set .Lr0_bound, (Q - 1) / (2 * \m) - .Lbeta
  .set .Lcached, MAX_K + MAX_L - \k - \l
  .if .Lcached > \k
    .set .Lcached, \k
  .endif
  .word \l, \tau, \omega, \eta
  .word .Lcached, (1 << \log_gamma1) - .Lbeta, \lambda / 4, .Ls_rows
  .word \m, \m * (.Lr0_bound - 1) + 1, Q - \m * .Lr0_bound + 1
  .word PK_T1 + \k * T1_BYTES, SK_S1 / 32 + (\l + \k) * .Ls_rows + \k * T0_ROWS
  .irp polynomials, \l, \l+.Lcached, \l+\k
    .word SK_S1 + 32 * .Ls_rows * (\polynomials)
  .endr
  sideload_label \name
.endm

/* The first row of ntt_zetas for a transform that also multiplies by `factor`. */
.macro scaled_zetas factor
  twiddle (\factor), Q
  .irp entry, 1, 2, 3, 4, 5, 6, 7
    zeta .Lzeta, \entry, 256, ZETA, Q
    .if \entry == 1
      .set .Lzeta, .Lzeta * ((\factor) % Q)
    .endif
    twiddle .Lzeta, Q
  .endr
.endm

/* 1/256, which the inverse NTT leaves to one factor of each product. */
power_mod INVERSE_256, 256, (Q-2), Q

.data
.balign 32
tables:
/* These two come first, for low_address. */
ntt_zetas:
  ntt_table 256, ZETA, Q
intt_zetas:
  intt_table 256, ZETA, Q

/* s1, y and z before the matrix multiplies them. */
scale_vector:
  scaled_zetas INVERSE_256
/* sample_in_ball gives -c/2. Signing multiplies by -c, and verification by -c 2^d. */
scale_sign_challenge:
  scaled_zetas (2*INVERSE_256)
scale_verify_challenge:
  scaled_zetas (2*INVERSE_256*(1<<D))
/* t0, whose product with -c must be c t0. */
scale_negate:
  scaled_zetas (Q-1)

parameter_sets:
  /*            name       k  l  eta tau lambda log_gamma1 m omega */
  parameter_set ML-DSA-44, 4, 4, 2,  39, 128,   17,        44, 80
  parameter_set ML-DSA-65, 6, 5, 4,  49, 192,   19,        16, 55
  parameter_set ML-DSA-87, 8, 7, 2,  60, 256,   19,        16, 75
