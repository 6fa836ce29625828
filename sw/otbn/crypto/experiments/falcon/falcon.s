/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Falcon signature verification, as round 3 defines it. docs/falcon.md has the interface.

   A signature (nonce, s2) is valid for the key h if (s1, s2) is short, where

       s1 = HashToPoint(nonce, message) - s2 h   mod (x^n + 1, q)

   Nothing here is secret. A routine that meets bad input ends the run, by going to `bad_key` or
   `bad_signature`. */

.include "abi.inc"
.include "common/buffers.inc"
.include "common/constants.inc"
.include "common/unroll.inc"
.include "common/sponge.s"
.include "common/message.s"
.include "params.inc"
.include "decode.s"
.include "multiply.s"

host_memory
  host_word   status
  host_word   sig_len
  host_word   msg_len
  host_word   msg_next
  host_buffer msg, MSG_CHUNK
  host_buffer pk, PK_BYTES
  host_buffer sig, SIG_MAX_BYTES

scratch_memory
  buffer      poly_a, POLY_BYTES  /* h, then s2 h */
  buffer      poly_b, POLY_BYTES  /* s2, then c, then s1 */

.section .text.start

.globl start
start:
  bn.broadcast w_zero, x0
  bn.broadcast w_squares, x0
  splat    w_one, 1
  splat    w_q, Q
  bn.wsrw  mod, w_q
  csrrw    x0, fg1, x0

  la       x12, poly_a
  jal      x1, decode_key
  la       x12, poly_b
  jal      x1, decode_signature
  la       x10, poly_b
  jal      x1, add_squares

  la       x12, poly_a
  la       x13, poly_b
  jal      x1, multiply

  jal      x1, absorb_nonce
  jal      x1, absorb_message
  addi     x5, x0, STATUS_OK
  bne      x10, x5, finish
  la       x10, poly_b
  jal      x1, hash_to_point

  la       x10, poly_b
  la       x11, poly_a
  jal      x1, subtract
  la       x10, poly_b
  jal      x1, add_squares

  /* Add the eight lanes of w_squares. None is above the bound, so this cannot overflow. */
  .irp bits, 128, 64, 32
    bn.rshi  w0, w_squares, w_squares >> \bits
    bn.addv.8s w_squares, w_squares, w0
  .endr
  li       x6, NORM_BOUND + 1
  addi     x7, x0, -1
  bn.anyv.8s w_squares, x6, x7, FG1
  if_out_of_range bad_signature
  addi     x10, x0, STATUS_OK
  jal      x0, finish

bad_key:
  addi     x10, x0, STATUS_BAD_KEY
  jal      x0, finish
bad_signature:
  addi     x10, x0, STATUS_BAD_SIGNATURE
finish:
  la       x5, status
  sw       x10, 0(x5)
  ecall

.text

/**
 * Start SHAKE256, and absorb the nonce that follows the signature's first byte.
 *
 * clobbered: x5, w0, w1, the sponge
 */
absorb_nonce:
  la       x5, sig
  bn.ld    w0, 0(x5)
  bn.ld    w1, 32(x5)
  kc.init  shake256
  bn.rshi  w0, w_zero, w0 >> 8
  kc.absorb w0, 31
  kc.absorb w1, NONCE_BYTES - 31
  ret

/**
 * HashToPoint: the first n big-endian 16-bit numbers below 5 q that the sponge gives.
 *
 * They are left in [0, 5 q), since `subtract` can reduce eight at a time.
 *
 * @param[in] x10: DMEM address for the polynomial
 * @param[in] the sponge: has absorbed the nonce and the message
 *
 * clobbered: x5 to x7, x10, the sponge
 */
hash_to_point:
  kc.pad   SHAKE_PAD
  li       x7, 5 * Q
  loopi    POLY_ROWS
    .irp lane, 0, 1, 2, 3, 4, 5, 6, 7
1:
      kc.squeezex x5
      kc.squeezex x6
      slli     x5, x5, 8
      or       x5, x5, x6
      bgeu     x5, x7, 1b
      sw       x5, 4*\lane(x10)
    .endr
    addi     x10, x10, 32
  endloop
  ret

/**
 * a = (a - b) mod q, in [0, q).
 *
 * @param[in] x10: DMEM address of a, with coefficients in [0, 5 q)
 * @param[in] x11: DMEM address of b, with coefficients in [0, q)
 *
 * clobbered: x10, x11, w0, w1
 */
subtract:
  loopi    POLY_ROWS
    bn.ld    w0, 0(x10)
    bn.ld    w1, 0(x11++)
    .rept 4
      bn.addvm.8s w0, w0, w_zero
    .endr
    bn.subvm.8s w0, w0, w1
    bn.st    w0, 0(x10++)
  endloop
  ret

/**
 * Add the squares of a polynomial's coefficients, taken in [-(q - 1) / 2, (q - 1) / 2], to the
 * lanes of w_squares.
 *
 * A lane could pass 2^32 and look small again. So each partial sum is compared with the bound, and
 * the signature is refused if one is above it.
 *
 * @param[in]     x10: DMEM address of the polynomial, with coefficients in [0, q)
 * @param[in,out] w_squares: at most NORM_BOUND in each lane
 *
 * clobbered: x5 to x7, x10, w0, w1, ACC, FG1
 */
add_squares:
  splat    w1, (Q-1)/2
  li       x6, NORM_BOUND + 1
  addi     x7, x0, -1
  loopi    POLY_ROWS
    bn.ld    w0, 0(x10++)
    bn.addvm.8s w0, w0, w1
    bn.subv.8s w0, w0, w1
    bn.mulv.8s w0, w0, w0
    bn.addv.8s w_squares, w_squares, w0
    bn.anyv.8s w_squares, x6, x7, FG1
  endloop
  if_out_of_range bad_signature
  ret
