/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The buffers of the ML-DSA application, with the sizes of ML-DSA-87. Its tables are in
   params.s. */

.equ MAX_SK_ROWS,  4896 / 32
.equ MAX_PK_BYTES, PK_T1 + MAX_K * T1_BYTES
.equ SPILL_ROWS,   8   /* what matrix_row has no registers for */

/* What the host sees. */
  host_memory
  host_word   mode
  host_word   status
  host_word   ctx_len
  host_word   msg_len
  host_word   msg_next

/* The secret inputs adjoin, to be erased together. */
  host_buffer seed, 32
  host_buffer rnd, 32
/* A signature, at most 4,627 bytes, takes the place of the private key that made it. */
  export      sig
sig:
  host_buffer sk, 32*MAX_SK_ROWS
/* Verification works where the signature had z: mu and w1Encode(w1), the list of hints, and the
   spill. They end before the hints of the smallest set begin. */
.equ verify_mu,    sig + 64
.equ verify_w1,    verify_mu + 64
.equ verify_list,  verify_w1 + POLY_BYTES
.equ verify_spill, verify_list + 4 * 96

  host_buffer pk, MAX_PK_BYTES
  host_buffer c_tilde, 64

/* What a message leaves adjoins too. The challenge and its NTT take the place of the hashed
   message. */
  host_buffer ctx, 255
  buffer      mu, 64
challenge:
  host_buffer msg, MSG_CHUNK
.if MSG_CHUNK < POLY_BYTES
  .error "the challenge does not fit in msg"
.endif
.equ MESSAGE_ROWS, (256 + 64 + MSG_CHUNK) / 32   /* from `ctx` on */
  end_of_memory 0x4000

/* ML-DSA-87 signing fills the scratch half to the last byte. */
  scratch_memory

/* k polynomials from the start. Signing: w, then w - c s2. */
  buffer      w_vector, MAX_K*POLY_BYTES
/* Before the first pass and in key generation: a private key that the host must not see. */
.equ hidden_key, w_vector

/* l polynomials up to the end, from x_vector: the NTT of s1, y or z; after the checks, -z.
   Signing caches s2 in what the smaller sets leave free between x_w_end and x_vector. */
  buffer      vector_room, MAX_L*POLY_BYTES

/* w1Encode(w1). At other times: the spill of key generation, a decrypted polynomial or the hints'
   bytes in the first half, and the signer's hint bits in the second. Verification: a polynomial
   of hints. */
  buffer      work, POLY_BYTES
  end_of_memory 0x8000
.equ hint_poly,    work
.equ hint_list,    work
.equ hint_bitmaps, work + POLY_BYTES / 2
