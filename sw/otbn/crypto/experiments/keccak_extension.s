/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Keccak-f[1600] on the Keccak unit, in place on `state`: 200 bytes, padded with zeros. */

.include "common/buffers.inc"
.include "common/unroll.inc"

.equ ROWS, 7

.bss
  host_buffer state, 200

.section .text.start
  la       x5, state
  unroll   i, ROWS, bn.ld w0+i, 32*i(x5)
  kc.init  sha3_512
  unroll   i, ROWS, kc.restore w0+i, i

  /* Draining the block, which has 72 bytes, starts the permutation. */
  .rept 3
    kc.squeeze w7, 24
  .endr

  unroll   i, ROWS, kc.save w0+i, i
  unroll   i, ROWS, bn.st w0+i, 32*i(x5)
  ecall
