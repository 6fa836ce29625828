/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Keccak-f[1600] on the Keccak unit, in place on `state`: 200 bytes, padded with zeros. */

.include "common/memory.s"

/* Assemble `body` for each row of the state, with its number in `i`. */
.macro each_row body:vararg
  .set i, 0
  .rept 7
    \body
    .set i, i + 1
  .endr
.endm

.bss
  host_buffer state, 200

.section .text.start
  la       x5, state
  each_row bn.ld w0+i, 32*i(x5)
  kc.init  sha3_512
  each_row kc.restore w0+i, i

  /* Draining the block, which has 72 bytes, starts the permutation. */
  .rept 3
    kc.squeeze w7, 24
  .endr

  each_row kc.save w0+i, i
  each_row bn.st w0+i, 32*i(x5)
  ecall
