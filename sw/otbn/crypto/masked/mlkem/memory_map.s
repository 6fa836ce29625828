/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* All the DMEM of masked ML-KEM. Buffers have the sizes of ML-KEM-1024. */

.include "mlkem/tables.s"

/* u = p / 128 + e, where the noise comes as e + 2. */
compress_u:
  compress_row 10, INVERSE_128, 1, 1, -2
  compress_row 11, INVERSE_128, 1, 1, -2

/* v = p / 128 + e + Decompress_1(m). The last is m / 2 mod q, so both come as 2 (e + 2) + m. */
compress_v:
  compress_row 4, INVERSE_128, (Q+1)/2, (Q+1)/2, -2
  compress_row 5, INVERSE_128, (Q+1)/2, (Q+1)/2, -2

/* w = v - p / 128, with the public v in the place of the noise. */
compress_w:
  compress_row 1, Q-INVERSE_128, 1, 0, 0

/* One share of the host's secrets. The key's two parts adjoin. */
.equ KEY_Z,            POLY_BYTES * MAX_K
.equ HOST_SECRET_ROWS, KEY_Z / 32 + 5
.macro host_secrets suffix
  host_buffer dk\suffix, KEY_Z
  host_buffer z\suffix, 32
  host_buffer seed\suffix, 64
  host_buffer m\suffix, 32
  host_buffer ss\suffix, 32
.endm

  host_memory
  host_word   mode
  host_word   status
  host_secrets _s0
  host_buffer ek, MAX_EK_BYTES
  host_buffer ek_hash, 32

/* J's input is laid out around the ciphertext: a zero row where z goes, and then the padding. */
  buffer      before_ct, 32
  host_buffer ct, MAX_CT_BYTES
  buffer      after_ct, 4*32

/* A row of the matrix, between its products with the two shares. */
  buffer      entries, MAX_K*UNPACKED

  .org        dk_s0 + SHARE
  host_secrets _s1

/* What compress_to_shares must give for a valid ciphertext. */
  buffer      expected_ct, MAX_CT_BYTES+32

/* The working secrets, as offsets from `secrets`. They are erased as one range for each share. */
.equ NOISE,         0                  /* two polynomials: one in use, and the next */
.equ PRODUCT,       NOISE + UNPACKED  /* share 0 of a product, while share 1 is computed */
.equ NOISE_SEED,    2 * UNPACKED      /* sigma in key generation, r in encryption */
.equ MESSAGE,       NOISE_SEED + 32    /* m, or m' in decapsulation */
.equ SHARED_KEY,    MESSAGE + 32       /* K' in decapsulation */
.equ REJECTION_KEY, SHARED_KEY + 32    /* J(z || c) */
.equ MESSAGE_BITS,  REJECTION_KEY + 32 /* the message again, with 4 bits for each */
.equ SUMS,          MESSAGE_BITS + 128 /* noise plus eta, with 4 bits for each coefficient */
.equ FACTOR,        SUMS + 256         /* see mlkem/multiply.s */

/* First dk_PKE and z, if they come from a seed and are not for the host; later the c' of
   decapsulation. */
.equ DERIVED, FACTOR + 2 * MAX_K * UNPACKED

  scratch_memory
  .balign 2 * 2 * UNPACKED   /* for next_noise */
  buffer secrets, SHARE+DERIVED+MAX_CT_BYTES
