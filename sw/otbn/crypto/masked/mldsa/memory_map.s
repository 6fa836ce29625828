/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The buffers of masked ML-DSA, with the sizes of ML-DSA-87.

   Both halves of DMEM have the same buffers for shares: scratch has share 0, and the host's half
   share 1. A label names share 0, and share 1 lies SHARE_1 bytes from it. */

.equ DATA_BYTES, 2688   /* .data is padded to this, which fixes the addresses after it */
.equ SHARE_1,    DATA_BYTES + 32 - 0x4000

.equ SQUEEZED_ROWS, 20
.equ MAX_PK_BYTES,  PK_T1 + MAX_K * T1_BYTES
.equ SECRET_BYTES,  32 + (MAX_K + MAX_L) * 96   /* K, s1, s2 */
.equ PUBLIC_BYTES,  96 + MAX_K * 32 * T0_ROWS   /* rho, tr, t0 */
.equ KEY_ROWS,      2 + SECRET_BYTES / 32       /* with the seed and rnd */
.equ STREAM_ROWS,   2 + SQUEEZED_ROWS           /* with its seed */
.equ W_ROWS,        (MAX_K + 1) * POLY_ROWS
.equ MESSAGE_ROWS,  (64 + 64 + MSG_CHUNK) / 32  /* from mu on */

  scratch_memory
  buffer      key_seed, 32
  buffer      key_rnd, 32
  buffer      key_secret, SECRET_BYTES
.equ key_s1, key_secret + 32

  buffer      stream_seed, 64              /* rho' or rho'' */
  buffer      squeezed, 32*SQUEEZED_ROWS   /* the bytes of a polynomial of y, or candidates for s */

/* k polynomials: w, then -r; or t. What is revealed replaces share 0: r, then -z; or t.
   Each polynomial from x_w_end on is a slot, where signing keeps one of y, and then of z. */
  buffer      w_vector, 32*W_ROWS

/* A polynomial of s1 or s2, or one of y or z that has no slot. At other times share 0 is public:
   w1Encode(w1), the hints' bytes, or ExpandS's verdicts. */
  buffer      operand, POLY_BYTES
.equ work,      operand
.equ hint_list, operand

/* The rest of scratch is public. */
  buffer      hint_bitmaps, 32*(MAX_K+1)
  buffer      key_rho, 32
  buffer      key_tr, 64
  buffer      key_t0, PUBLIC_BYTES-96
.equ SCRATCH_ROWS, (. - key_seed) / 32
  .org        0x4000

  host_memory
  host_word   mode
  host_word   status
  host_word   ctx_len
  host_word   msg_len
  host_word   msg_next

/* Share 1 of the host's secrets stays where the host puts it. */
  host_buffer seed_s1, 32
  host_buffer rnd_s1, 32
  host_buffer sk_s1, SECRET_BYTES
  buffer      stream_s1, 32*STREAM_ROWS

/* The other inputs and outputs pass through share 1 of w_vector, before and after its use. */
w_vector_s1:
  show_in_map w_vector_s1, 32*W_ROWS
  export      sig
sig:
  host_buffer pk, MAX_PK_BYTES
  host_buffer sk_public, PUBLIC_BYTES
  host_buffer seed_s0, 32
  host_buffer rnd_s0, 32
  host_buffer sk_s0, SECRET_BYTES
  .zero       MAX_K * POLY_BYTES - (. - w_vector_s1)
  host_buffer ctx, 255   /* outlasts a key generation */
  .zero       32 * W_ROWS - (. - w_vector_s1)

  buffer      operand_s1, POLY_BYTES
  buffer      mu, 64
  buffer      c_tilde, 64
challenge:
  host_buffer msg, MSG_CHUNK

/* SHARE_1 holds only if each half has this layout and nothing else. If they differ, the first
   `.org` moves backwards, which is an error. Both are padded to their ends, so the linker refuses
   any other object's data. */
  .org        . + (DATA_BYTES + (operand_s1 - mode) != 0x4000 + (operand - key_seed) + SHARE_1)
  .org        0x4000 - DATA_BYTES
