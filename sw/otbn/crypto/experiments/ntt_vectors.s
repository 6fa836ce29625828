/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The ML-KEM NTT with the vector instructions of Urquhart and Stajano (CANS 2024), and no others:
   neither the stock ones nor the rest of the extension. */

.include "experiments/plantard_ntt.inc"

/* Ones in the even blocks of 128, 64 and 32 bits. */
.equ MASK_128, w24
.equ MASK_64,  w25
.equ MASK_32,  w26

.macro add16 d, a, b
  bn.addvec \d, \a, \b
.endm

.macro sub16 d, a, b
  bn.subvec \d, \a, \b
.endm

.macro mul32 d, a, b
  bn.mulvec32 \d, \a, \b
.endm

.macro shr16 d, a
  bn.rshiftvec \d, \a, 16
.endm

.macro exchange a, b, bits
  bn.xor   EVEN, \b, \a >> \bits
  bn.and   EVEN, EVEN, MASK_\bits
  bn.xor   \b, \b, EVEN
  bn.xor   \a, \a, EVEN << \bits
.endm

.section .text.start
  addi     x2, x0, -1
  bn.broadcast EVEN, x2
  bn.and   MASK_128, EVEN, EVEN >> 128
  bn.xor   MASK_64, MASK_128, MASK_128 << 64
  bn.xor   MASK_32, MASK_64, MASK_64 << 32

  plantard_ntt
