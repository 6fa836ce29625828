/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* B2A: from XOR shares of 4-bit values to shares mod 3329, 16 values a step.

   Share 0 of a value x is a fresh mask m, and share 1 is x - m, which the masked adder computes.
   That takes the adder 16 cycles and the program 10, so the steps are macros, to be placed among
   other work:

       b2a_begin, then at least two b2a_step, then b2a_end

   The work between them may be on either share, in w0 to w15, but must leave no share in SB or in
   the RAM's last rows. Before b2a_end it may use any register. sec_join_mask must be all ones.
   The including program defines SHARE, the distance in DMEM from share 0 to share 1. */

.equ x_nibbles0,  x2  /* the next packed values of each share, at a multiple of 8 bytes */
.equ x_nibbles1,  x3
.equ x_converted, x4  /* the next row for share 0 of the results */

/* B2A_RESULT is in another bank than B2A_IN1, so that sec.get need not wait. */
.equ B2A_MASK,   w16
.equ B2A_IN0,    w17
.equ B2A_IN1,    w18
.equ B2A_RESULT, w19
.equ B2A_ZERO,   w20

/* w16 to w20 must hold no share. */
.macro b2a_begin
  .set .Lb2a_open, 0
.endm

/* Store share 1 of the vector that lies `back` rows before x_converted. */
.macro b2a_fetch back
  sec.get.s1 B2A_RESULT
  bn.st    B2A_RESULT, (SHARE-32*\back)(x_converted)
.endm

/* Start on a vector, and finish the last but one. It begins and ends with a gap.

   The RAM writes a mask and a share 1 by turns. They belong to different vectors, and the mask
   has not been used yet. */
.macro b2a_step
  sec.rndq.kem B2A_MASK
  bn.ldp.16h B2A_IN0, 4, x_nibbles0++
  bn.st    B2A_MASK, 0(x_converted++)
  sec.put  B2A_IN0, B2A_MASK
  clear_buffer B2A_MASK   /* zero from here on, so that the next draw overwrites no share */
  bn.ldp.16h B2A_IN1, 4, x_nibbles1++
  .if .Lb2a_open == 2
    b2a_fetch 3
  .else
    .set .Lb2a_open, .Lb2a_open + 1
  .endif
  sec.subq.kem.join B2A_IN1, B2A_MASK
  clear_buffer B2A_ZERO
.endm

/* Finish the last two vectors. B2A_RESULT and the RAM's last write must not hold share 0. */
.macro b2a_end
  b2a_fetch 2
  b2a_fetch 1
.endm
