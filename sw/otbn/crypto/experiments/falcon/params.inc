/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Falcon's parameters. LOG_N, which is 9 or 10, comes from the assembler's command line. */

.equ N, 1 << LOG_N
.equ Q, 12289

.if N == 512
  .equ NORM_BOUND,       34034726
  .equ SIG_PADDED_BYTES, 666
  .equ SIG_MAX_BYTES,    752
.elseif N == 1024
  .equ NORM_BOUND,       70265242
  .equ SIG_PADDED_BYTES, 1280
  .equ SIG_MAX_BYTES,    1462
.else
  .error "LOG_N must be 9 or 10"
.endif

/* A key is a header byte and h. A signature is a header byte, a nonce and s2. */
.equ PK_HEADER,   0x00 + LOG_N
.equ PK_BYTES,    1 + 14 * N / 8
.equ SIG_HEADER,  0x30 + LOG_N
.equ NONCE_BYTES, 40
.equ S2_OFFSET,   1 + NONCE_BYTES

/* A polynomial has a 32-bit word for each coefficient, so a row of DMEM holds eight. */
.equ POLY_BYTES, 4 * N
.equ POLY_ROWS,  N / 8

/* Registers that keep their meaning for the whole run, as MOD keeps q. */
.equ w_squares, w28  /* the squared norm so far, as a sum of the lanes */
.equ w_q,       w29  /* q in each lane */
.equ w_one,     w30  /* 1 in each lane */
.equ w_zero,    w31

/* Put a constant in each lane. Changes x5. */
.macro splat register, value
  li       x5, \value
  bn.broadcast \register, x5
.endm

/* Go to `label` if FG1.C is set. bn.anyv sets that flag when it finds a value out of range, and
   nothing clears it, so one test after a loop is enough. Changes x5. */
.macro if_out_of_range label
  csrrs    x5, fg1, x0
  andi     x5, x5, FLAG_C
  bne      x5, x0, \label
.endm
