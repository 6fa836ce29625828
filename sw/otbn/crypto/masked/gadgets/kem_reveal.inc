/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Revealing a polynomial of the encapsulation key from its shares mod 3329, a vector a step.

   Share 0 is in DMEM and share 1 in w0 to w15. The masked adder subtracts minus share 1 from
   share 0, in 16 cycles. The program needs 6, so the steps are macros, to be placed among other
   work:

       reveal_begin, then for each n up to 15: reveal_load and reveal_step n; then reveal_end

   After step n, the register n + 1 holds minus share 1, and work on share 1 may still change it.
   A gap and a neutral read of DMEM must come before reveal_load. sec_join_mask must be all ones. */

.equ x_unrevealed, x12  /* the next row of share 0 */
.equ x_revealed,   x11  /* the next byte of the result, which is packed at 12 bits */

.equ REVEAL_ZERO,   w16
.equ REVEAL_IN0,    w17
.equ REVEAL_RESULT, w18

/* Changes w16 to w31. */
.macro reveal_begin
  sec.clear high
  bn.qsub.kem w0, REVEAL_ZERO, w0
.endm

.macro reveal_load
  bn.ld    REVEAL_IN0, 0(x_unrevealed++)
.endm

.macro reveal_store
  bn.stp.16h REVEAL_RESULT, 12, x_revealed++
.endm

/* Launch vector n, fetch the last but one, and store the one before that. */
.macro reveal_step n
  sec.put  REVEAL_IN0, REVEAL_ZERO
  .if \n >= 3
    reveal_store
  .else
    gap
  .endif
  .if \n >= 2
    sec.get.s1 REVEAL_RESULT
  .endif
  reveal   "t, which is part of the encapsulation key"
  sec.subq.kem.join REVEAL_ZERO, w0+\n
  .if \n < 15
    bn.qsub.kem w1+\n, REVEAL_ZERO, w1+\n
  .endif
.endm

.macro reveal_end
  .rept 2
    reveal_store
    sec.get.s1 REVEAL_RESULT
  .endr
  reveal_store
.endm
