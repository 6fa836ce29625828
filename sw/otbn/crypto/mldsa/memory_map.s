/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Where everything lives: the registers that keep their meaning, and both halves of DMEM.

   Routines take arguments in x10 to x15 and may change x5 to x7, TW and the flags. A polynomial
   in use fills w0 to w31; the headers call it P. While signing, MOD and ACC hold rho''. */

.equ x_mode,      x2
.equ x_set,       x3    /* the parameter set's record */
.equ x_k,         x4
.equ x_l,         x8
.equ x_rho,       x9    /* the address of rho */
.equ x_entry,     x16   /* the matrix entry to start next: 256 * row + column */
.equ x_set_44,    x17   /* not 0 for ML-DSA-44: gamma1 = 2^17, gamma2 = (q - 1) / 88 */
.equ x_eta_4,     x18   /* not 0 for ML-DSA-65: eta = 4 */
.equ x_key,       x19   /* the address of the private key */
.equ x_sealed,    x20   /* not 0 while that key's polynomials are sealed */
.equ x_kappa,     x21
.equ x_passes,    x22   /* passes left */
/* Cursors of the loops over a vector's polynomials. */
.equ x_count,     x23
.equ x_packed,    x24   /* in a key or a signature */
.equ x_poly,      x25   /* in vector_hat or w_vector */
.equ x_out,       x26
.equ x_aux,       x27
.equ x_hint,      x28
.equ x_hint_end,  x29
.equ x_ok,        x30

host_memory
host_word mode
host_word status
host_word ctx_len
host_word msg_len
host_word msg_next
/* The secret inputs stand together, to be erased together. */
host_buffer seed, 32
host_buffer rnd, 32
.equ MAX_SK_ROWS, 4896 / 32
/* A signature, at most 4,627 bytes, takes the place of the private key that made it. */
export sig
sig:
host_buffer sk, 32*MAX_SK_ROWS
.equ MAX_PK_BYTES, PK_T1 + MAX_K * T1_BYTES
host_buffer pk, MAX_PK_BYTES
host_buffer ctx, 255
host_buffer c_tilde, 64
buffer mu, 64
/* The challenge and its NTT are public, and take the place of the hashed message. */
challenge:
host_buffer msg, MSG_CHUNK
.if MSG_CHUNK < POLY_BYTES
  .error "the challenge does not fit in msg"
.endif

/* ML-DSA-87 signing fills the scratch half to the last byte. */
scratch_memory
/* The NTT of s1, y or z; after the checks, -z. */
buffer vector_hat, MAX_L*POLY_BYTES
/* w1Encode(w1); once that is hashed, and in key generation, a polynomial's worth of room. */
buffer work, POLY_BYTES
/* Signing: w, then w - c s2. Before the first pass and in key generation: a private key that the
   host must not see, then matrix_row's spill. Verification: the spill and the hints. */
buffer w_vector, MAX_K*POLY_BYTES

.equ hint_bitmaps, work + POLY_BYTES / 2
.equ hidden_key,   w_vector
.equ hint_poly,    w_vector + POLY_BYTES
.equ hint_list,    w_vector + 2 * POLY_BYTES
