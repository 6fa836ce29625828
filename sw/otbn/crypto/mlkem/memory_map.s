/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* All the DMEM of the ML-KEM application. Buffers have the sizes of ML-KEM-1024. */

.equ MAX_K,        4
.equ MAX_EK_BYTES, POLY_BYTES * MAX_K + 32
.equ MAX_DK_BYTES, POLY_BYTES * MAX_K + MAX_EK_BYTES + 64
.equ MAX_CT_BYTES, 32 * (11 * MAX_K + 5)

/* A decapsulation key is dk_PKE || ek || H(ek) || z. These offsets count from rho, which ends
   ek. */
.equ RHO_TO_HASH, 32
.equ RHO_TO_Z,    64

/* A row for TW with `value` mod q in its first word. */
.macro scalar_row value
  twiddle (Q+(\value)), Q
  .balign 32, 0
.endm

.data
.balign 32
tables:
ntt_zetas:
  ntt_table 128, ZETA, Q

intt_zetas:
  intt_table 128, ZETA, Q

/* Word i is the pair (gamma, 1), with gamma = zeta^(2 BitRev7(i) + 1) as in Algorithm 11. */
gammas:
  .set i, 0
  .rept 128
    zeta .Lpower, i, 128, ZETA*ZETA, Q
    .word (.Lpower * ZETA) % Q + (1 << 16)
    .set i, i + 1
  .endr

  power_mod INVERSE_128, 128, Q-2, Q
scale:
  scalar_row INVERSE_128
minus_scale:
  scalar_row -INVERSE_128

/* Decompress_1(1). */
half_q:
  scalar_row (Q+1)/2

sideload_labels:
  sideload_label ML-KEM-512
  sideload_label ML-KEM-768
  sideload_label ML-KEM-1024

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
