/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Keccak-f[1600] (FIPS 202 section 3) on a stock OTBN, in place on `state`: 200 bytes, padded.

   Lane (x, y) is register A + x + 5 y, which holds four copies of it. Rotating the register
   therefore rotates the lane, in one instruction. */

.include "common/buffers.inc"
.include "common/unroll.inc"

.equ A, w0
.equ C, w25  /* five temporaries: theta's column parities, chi's products */
.equ D, w30
.equ T, w31

.equ ROUNDS, 24

.macro rotate_left d, a, bits
  bn.rshi  \d, \a, \a >> 64-(\bits)%64
.endm

.macro add_to_column
  rotate_left D, C+(x+1)%5, 1
  bn.xor   D, D, C+(x+4)%5
  .irp y, 0, 1, 2, 3, 4
    bn.xor   A+x+5*\y, A+x+5*\y, D
  .endr
.endm

/* Algorithm 1. */
.macro theta
  unroll   x, 5, bn.xor C+x, A+x, A+x+5
  .irp y, 2, 3, 4
    unroll   x, 5, bn.xor C+x, C+x, A+x+5*\y
  .endr
  unroll   x, 5, add_to_column
.endm

/* Algorithms 2 and 3. Pi moves each lane one step along rho's walk from (1, 0), so walking that
   backwards needs a single temporary. */
.macro rho_pi
  bn.mov   T, A+1
  .set x, 1
  .set y, 0
  .set t, 23
  .rept 23
    .set .Lto, x + 5 * y
    .set .Lfrom_x, (x + 3 * y) % 5
    .set y, x
    .set x, .Lfrom_x
    rotate_left A+.Lto, A+x+5*y, (t+1)*(t+2)/2
    .set t, t - 1
  .endr
  rotate_left A+x+5*y, T, 1
.endm

/* Algorithm 4. */
.macro chi
  .irp y, 0, 1, 2, 3, 4
    unroll   x, 5, bn.not C+x, A+(x+1)%5+5*\y
    unroll   x, 5, bn.and C+x, C+x, A+(x+2)%5+5*\y
    unroll   x, 5, bn.xor A+x+5*\y, A+x+5*\y, C+x
  .endr
.endm

/* Algorithm 6. x3 points at the round's constant, and x4 names T. */
.macro iota
  bn.lid   x4, 0(x3++)
  bn.xor   A, A, T
.endm

.bss
  host_buffer state, 200

/* Algorithm 5's shift register gives bit 2^j - 1 of each round constant in turn. */
.data
.balign 32
round_constants:
  .set .Lregister, 1
  .rept ROUNDS
    .set .Lconstant, 0
    .irp j, 0, 1, 2, 3, 4, 5, 6
      .set .Lconstant, .Lconstant | ((.Lregister & 1) << ((1 << \j) - 1))
      .set .Lregister, (.Lregister << 1) ^ ((.Lregister >> 7) * 0x171)
    .endr
    .quad .Lconstant, .Lconstant, .Lconstant, .Lconstant
  .endr

.section .text.start
  la       x5, state
  addi     x4, x0, T - w0

  /* A row holds four lanes. The last holds one, and its other three land on temporaries. */
  .irp row, 0, 1, 2, 3, 4, 5, 6
    bn.lid   x4, 32*\row(x5)
    bn.trn1.4d D, T, T
    bn.trn2.4d T, T, T
    bn.trn1.2q A+4*\row, D, D
    bn.trn1.2q A+4*\row+1, T, T
    bn.trn2.2q A+4*\row+2, D, D
    bn.trn2.2q A+4*\row+3, T, T
  .endr

  la       x3, round_constants
  loopi    ROUNDS
    theta
    rho_pi
    chi
    iota
  endloop

  .irp row, 0, 1, 2, 3, 4, 5, 6
    bn.trn1.4d D, A+4*\row, A+4*\row+1
    bn.trn1.4d T, A+4*\row+2, A+4*\row+3
    bn.trn1.2q T, D, T
    bn.sid   x4, 32*\row(x5)
  .endr
  ecall
