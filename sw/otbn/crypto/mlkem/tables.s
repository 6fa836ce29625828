/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The constants that ML-KEM keeps in DMEM. */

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
