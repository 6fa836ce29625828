/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* All the DMEM of the ML-KEM application. Buffers have the sizes of ML-KEM-1024. */

/* A decapsulation key is dk_PKE || ek || H(ek) || z. These offsets count from rho, which ends
   ek. */
.equ RHO_TO_HASH, 32
.equ RHO_TO_Z,    64

.include "mlkem/tables.s"

/* What the host sees. */
  host_memory
  host_word   mode
  host_word   status
  host_buffer seed, 64
  host_buffer m, 32
  host_buffer dk, MAX_DK_BYTES
  host_buffer ek, MAX_EK_BYTES
  host_buffer ct, MAX_CT_BYTES
  host_buffer ss, 32
  end_of_memory 0x4000

/* The rows from `seed` to `ss`. In the combined image they cover ML-DSA's secret inputs too. */
.equ BUFFER_ROWS, (64 + 32 + MAX_DK_BYTES + MAX_EK_BYTES + MAX_CT_BYTES + 32) / 32

  scratch_memory

/* The working secrets adjoin too, and are erased as one range. */
.equ NOISE_SEED, 0    /* sigma in key generation, r in encryption */
.equ MESSAGE,    32   /* m, or m' in decapsulation */
.equ SHARED_KEY, 64   /* K' in decapsulation */
.equ FACTOR,     96   /* the vector that products are taken with: see multiply.s */
  buffer secrets, FACTOR+2*MAX_K*VECTORS*32

/* The decapsulation key, where it comes from a seed and is not for the host. */
  buffer derived_dk, MAX_DK_BYTES

/* The ciphertext c' that decapsulation computes. It is secret unless it equals c. */
  buffer reencrypted_ct, MAX_CT_BYTES
  end_of_memory 0x8000
