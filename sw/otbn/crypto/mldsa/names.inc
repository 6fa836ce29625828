/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The constants and named registers of the ML-DSA application. The calling convention is in
   docs/applications.md.

   A polynomial in use fills w0 to w31, with coefficient 8 i + j in lane j of register i; the
   headers call it P. While signing, MOD and ACC hold rho''. */

.equ Q,          8380417
.equ ZETA,       1753   /* a primitive 512th root of unity mod q */
.equ D,          13
.equ POLY_ROWS,  32
.equ POLY_BYTES, 32 * POLY_ROWS
.equ MAX_PASSES, 1000
.equ MAX_K,      8
.equ MAX_L,      7

/* A public key is rho, t1. A private key is rho, K, tr, s1, s2, t0. */
.equ PK_T1,      32
.equ SK_K,       32
.equ SK_TR,      64
.equ SK_S1,      128
.equ T1_ROWS,    23 - D
.equ T1_BYTES,   32 * T1_ROWS
.equ T0_ROWS,    D

/* Fixed once the mode word has been read. */
.equ x_mode,   x2
.equ x_set,    x3    /* the address of the parameter set's record */
.equ x_k,      x4
.equ x_l,      x8
.equ x_set_44, x17   /* not 0 for ML-DSA-44: gamma1 = 2^17, gamma2 = (q - 1) / 88 */
.equ x_eta_4,  x18   /* not 0 for ML-DSA-65: eta = 4 */
.equ x_w_end,  x30   /* the address just past the k polynomials of w_vector */
.equ x_vector, x31   /* the address of the vector that the matrix multiplies */

/* The key in use. */
.equ x_rho,       x9    /* the address of rho */
.equ x_key,       x19   /* the address of the private key */
.equ x_encrypted, x20   /* not 0 if the host must not see that key: see encrypted_key.s */

/* Counters. */
.equ x_entry,  x16   /* the matrix entry to start next: 256 * row + column */
.equ x_kappa,  x21
.equ x_passes, x22   /* passes left */
.equ x_count,  x23   /* polynomials left */

/* Cursors. A routine that reads or writes a polynomial at one leaves it just past that. */
.equ x_packed, x24   /* the next byte to unpack */
.equ x_poly,   x25   /* where the next polynomial is stored */
.equ x_out,    x26   /* the next byte to pack */
.equ x_aux,    x27   /* the next polynomial to load; in key generation, the next byte of t0 */
.equ x_secret, x28   /* the next polynomial to decrypt */

/* Not 0 once a check of a key or a signature has failed. */
.equ x_faults, x29

/* Assemble `body` for each register of P, with its number in `V`. */
.macro each_vector body:vararg
  unroll   V, POLY_ROWS, \body
.endm

/* The same, with the matching row of a second polynomial in TW. That is at the address in the GPR
   `pointer`, which is left just past it. */
.macro each_pair pointer, body:vararg
  bn.ldt   0(\pointer++)
  unroll   V, POLY_ROWS-1, \body, \pointer++
  \body
.endm
