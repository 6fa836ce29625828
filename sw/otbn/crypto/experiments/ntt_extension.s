/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The ML-KEM application's NTT, in place on `poly`: 256 coefficients of 16 bits, in [0, q). */

.include "common/ntt.inc"
.include "common/unroll.inc"
.include "common/buffers.inc"
.include "mlkem/names.inc"

.bss
  host_buffer poly, 32*VECTORS

.data
.balign 32
zetas:
  ntt_table 128, ZETA, Q

.section .text.start
  la       x5, zetas
  la       x6, poly
  each_vector bn.ld F+i, 32*i(x6)
  bn.ldt   0(x5++)
  ntt_layers kem, F, VECTORS, x5
  each_vector bn.st F+i, 32*i(x6)
  ecall
