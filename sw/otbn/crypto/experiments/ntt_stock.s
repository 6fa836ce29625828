/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The ML-KEM NTT on a stock OTBN, whose vector instructions have 32-bit lanes. */

.include "experiments/plantard_ntt.inc"

.macro add16 d, a, b
  bn.addv.8s \d, \a, \b
.endm

.macro sub16 d, a, b
  bn.subv.8s \d, \a, \b
.endm

.macro mul32 d, a, b
  bn.mulv.8s \d, \a, \b
.endm

.macro shr16 d, a
  bn.shv.8s \d, \a >> 16
.endm

.macro transpose lanes, a, b
  bn.trn1.\lanes EVEN, \a, \b
  bn.trn2.\lanes \b, \a, \b
  bn.mov   \a, EVEN
.endm

.macro exchange a, b, bits
  .if \bits == 128
    transpose 2q, \a, \b
  .elseif \bits == 64
    transpose 4d, \a, \b
  .else
    transpose 8s, \a, \b
  .endif
.endm

  plantard_ntt
