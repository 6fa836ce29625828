/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The ML-KEM NTT (FIPS 203 Algorithm 9) without lattice instructions, in place on `poly`: 256
   coefficients of 16 bits, in [0, q) before and after.

   The polynomial stays in w0 to w15. Even and odd coefficients are multiplied apart, in 32-bit
   lanes, by Plantard's method. With c = (-2^32 w mod q) / q mod 2^32,

       x w mod q = (((x c mod 2^32) >> 16) + 1) q >> 16

   for every 16-bit x. Sums are not reduced: each layer adds less than q, and 8 q < 2^16.

   The including file supplies the instructions under test, as these macros:

       add16 d, a, b    sub16 d, a, b    16-bit lanes; no carry or borrow occurs
       mul32 d, a, b    shr16 d, a       32-bit lanes
       exchange a, b, bits               swap a's odd blocks of that size with b's even ones */

.include "common/ntt.inc"
.include "common/buffers.inc"
.include "common/unroll.inc"

.equ Q, 3329

.equ POLY,    w0
.equ EVEN,    w16
.equ ODD,     w17
.equ TWIDDLE, w18

/* The constants, in the order of their rows. */
.equ Q_16,    w19
.equ Q_32,    w20
.equ ONE_32,  w21
.equ LOW_16,  w22
.equ HIGH_16, w23

/* 1 / q mod 2^32. Newton's iteration doubles the number of correct bits. */
.set Q_INVERSE, 1
.rept 5
  .set Q_INVERSE, (Q_INVERSE * (2 - Q * Q_INVERSE)) & 0xffffffff
.endr

/* A row of constants c for `count` zetas from `first`, each in 8 / count lanes. */
.macro twiddle_row first, count
  .irp lane, 0, 1, 2, 3, 4, 5, 6, 7
    zeta .Lzeta, (\first)+\lane*(\count)/8, 128, 17, Q
    .word ((Q - (.Lzeta << 32) % Q) * Q_INVERSE) & 0xffffffff
  .endr
.endm

/* TWIDDLE = that row. The rows are laid out as the code that uses them is assembled. */
.macro load_twiddles first, count
  .pushsection .data
  twiddle_row \first, \count
  .popsection
  bn.lid   x4, 0(x3++)
.endm

/* d = a * TWIDDLE mod q, in 16-bit lanes. */
.macro multiply d, a
  bn.and   EVEN, \a, LOW_16
  shr16    ODD, \a
  .irp half, EVEN, ODD
    mul32    \half, \half, TWIDDLE
    shr16    \half, \half
    add16    \half, \half, ONE_32
    mul32    \half, \half, Q_32
  .endr
  shr16    EVEN, EVEN
  bn.and   ODD, ODD, HIGH_16
  bn.or    \d, EVEN, ODD
.endm

/* (a, b) = (a + p, a + q - p), with p = b * TWIDDLE mod q. */
.macro lazy_butterfly a, b
  multiply EVEN, \b
  add16    \b, \a, Q_16
  sub16    \b, \b, EVEN
  add16    \a, \a, EVEN
.endm

/* Move w0 to w15 from or to `poly`. */
.macro transfer op
  la       x5, poly
  addi     x2, x0, 0
  unroll   i, 16, \op x2++, 32*i(x5)
.endm

/* The whole program. */
.macro plantard_ntt
.bss
  host_buffer poly, 512

.data
.balign 32
constants:
  .irp value, Q*0x10001, Q, 1, 0xffff, 0xffff0000
    .fill 8, 4, \value
  .endr

.section .text.start
  transfer bn.lid
  la       x3, constants
  addi     x2, x0, Q_16 - w0
  loopi    5
    bn.lid   x2++, 0(x3)
    addi     x3, x3, 32
  endloop
  addi     x4, x0, TWIDDLE - w0

  /* len = 128 to 16: partners are in different registers. */
  .irp blocks, 1, 2, 4, 8
    .set .Lhalf, 8 / \blocks
    .set .Lindex, 0
    .rept 8
      .set .Lblock, .Lindex / .Lhalf
      .if .Lindex % .Lhalf == 0
        load_twiddles \blocks+.Lblock, 1
      .endif
      .set .Llow, .Lindex + .Lblock * .Lhalf
      lazy_butterfly POLY+.Llow, POLY+.Llow+.Lhalf
      .set .Lindex, .Lindex + 1
    .endr
  .endr

  /* len = 8 to 2: exchanges bring partners face to face in a pair of registers, and back. */
  .set .Lpair, 0
  .rept 8
    .irp bits, 128, 64, 32
      exchange POLY+2*.Lpair, POLY+2*.Lpair+1, \bits
      load_twiddles (8+.Lpair)*256/\bits, 256/\bits
      lazy_butterfly POLY+2*.Lpair, POLY+2*.Lpair+1
    .endr
    .irp bits, 32, 64, 128
      exchange POLY+2*.Lpair, POLY+2*.Lpair+1, \bits
    .endr
    .set .Lpair, .Lpair + 1
  .endr

  /* Reduce, by multiplying with zeta^0. */
  load_twiddles 0, 1
  unroll   i, 16, multiply POLY+i, POLY+i
  transfer bn.sid
  ecall
.endm
