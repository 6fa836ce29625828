/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Decoding keys and signatures.

   Falcon's bit strings are big-endian, and OTBN loads only aligned little-endian words. So a string
   is first spread into windows: window k is the word whose bytes, from the top down, are bytes k to
   k + 3 of the string. One load and one shift then give at least 25 bits from any position. */

/* A word for each byte of the longest string, and a row of zeros. */
scratch_memory
  buffer      windows, 4*PK_BYTES+32

/* Store the windows of the eight bytes in the lanes of w0, which those of `next` follow. */
.macro store_windows next
  .irp byte, 1, 2, 3
    bn.rshi  w1+\byte, \next, w0 >> 32*\byte
  .endr
  bn.or    w4, w4, w3 << 8
  bn.or    w4, w4, w2 << 16
  bn.or    w4, w4, w0 << 24
  bn.st    w4, 0(x6++)
.endm

.text

/**
 * Spread a string into `windows`.
 *
 * The string is read up to a multiple of 8 bytes, and eight windows of zeros follow.
 *
 * @param[in]  x10: DMEM address of the string, a multiple of 32
 * @param[in]  x11: its length in bytes, 9 to PK_BYTES
 * @param[out] x10: its first byte
 *
 * clobbered: x5, x6, w0 to w4, FG0, SB
 */
spread:
  la       x6, windows
  addi     x5, x11, -1
  srli     x5, x5, 3
  bn.ldp.8s w0, 8, x10++
  loop     x5
    bn.ldp.8s w1, 8, x10++
    store_windows w1
    bn.mov   w0, w1
  endloop
  store_windows w_zero
  bn.st    w_zero, 0(x6)

  la       x6, windows
  lw       x10, 0(x6)
  srli     x10, x10, 24
  ret

/**
 * Decode `pk`: n numbers of 14 bits, each of which must be below q.
 *
 * @param[in] x12: DMEM address for h
 *
 * clobbered: x5 to x7, x10 to x12, w0 to w4, FG0, FG1, SB
 */
decode_key:
  la       x10, pk
  li       x11, PK_BYTES
  jal      x1, spread
  addi     x5, x0, PK_HEADER
  bne      x10, x5, bad_key

  la       x10, windows + 4
  splat    w1, (1<<14)-1
  li       x7, Q
  addi     x11, x0, -1
  loopi    POLY_ROWS
    /* Two numbers are 28 bits that start at bit 0 or 4 of a byte, so one window holds both. Each
       is stored with the bits that precede it, and the mask then clears those. */
    .irp pair, 0, 1, 2, 3
      lw       x5, 4*(28*\pair/8)(x10)
      .if 28 * \pair % 8 == 0
        srli     x5, x5, 4
      .endif
      srli     x6, x5, 14
      sw       x6, 8*\pair(x12)
      sw       x5, 8*\pair+4(x12)
    .endr
    bn.ld    w0, 0(x12)
    addi     x10, x10, 4 * 14
    bn.and   w0, w0, w1
    bn.anyv.8s w0, x7, x11, FG1
    bn.st    w0, 0(x12++)
  endloop
  if_out_of_range bad_key
  ret

/* A position is the number of a bit in the string, plus x_origin, which saves adding `windows` to
   each address. */
.equ x_position, x13
.equ x_end,      x14  /* the position just past the signature */
.equ x_origin,   x15  /* twice the address of `windows` */

/* x5 = the window of the byte that x_position is in, and x6 = the bits of that byte before it. */
.macro load_window
  srli     x5, x_position, 3
  slli     x5, x5, 2
  lw       x5, 0(x5)
  andi     x6, x_position, 7
.endm

/**
 * Decode s2 from `sig`, which has `sig_len` bytes, compressed or padded.
 *
 * @param[in] x12: DMEM address for s2, whose coefficients will be in [0, q)
 *
 * clobbered: x5 to x7, x10 to x15, w0 to w4, FG0, FG1, SB
 */
decode_signature:
  la       x11, sig_len
  lw       x11, 0(x11)
  addi     x5, x0, S2_OFFSET
  bgeu     x5, x11, bad_signature
  addi     x5, x0, SIG_MAX_BYTES
  bltu     x5, x11, bad_signature

  la       x10, sig
  jal      x1, spread
  addi     x5, x0, SIG_HEADER
  bne      x10, x5, bad_signature

  la       x_origin, windows
  slli     x_origin, x_origin, 1
  addi     x_position, x_origin, 8 * S2_OFFSET
  slli     x_end, x11, 3
  add      x_end, x_end, x_origin

  addi     x10, x12, 0
  jal      x1, split_codes
  jal      x1, check_ending
  jal      x0, codes_to_coefficients

/**
 * Split the bit string into n codes. A code is a sign bit, the low 7 bits of a magnitude, a 0 for
 * each further 128, and a 1. It is stored as its first 8 bits, plus 256 times its number of zeros.
 *
 * The zeros that `spread` put after the string stop a signature that runs out of bits.
 *
 * @param[in]     x10: DMEM address for the codes
 * @param[in,out] x_position: the first code's; left just past the last
 *
 * clobbered: x5 to x7, x10
 */
split_codes:
  li       x7, 1 << 31
  loopi    POLY_ROWS
    .irp lane, 0, 1, 2, 3, 4, 5, 6, 7
      load_window
      sll      x5, x5, x6
      srli     x6, x5, 24
      slli     x5, x5, 8
      bgeu     x5, x7, 2f
      beq      x5, x0, bad_signature
1:
      addi     x6, x6, 256
      addi     x_position, x_position, 1
      slli     x5, x5, 1
      bltu     x5, x7, 1b
2:
      addi     x_position, x_position, 9
      sw       x6, 4*\lane(x10)
    .endr
    addi     x10, x10, 32
  endloop
  ret

/**
 * Check what follows the last code: only zeros, to the end of that byte or to the padded length.
 *
 * @param[in] x11: the signature's length in bytes
 * @param[in] x_position: just past the last code
 * @param[in] x_end: just past the signature
 *
 * clobbered: x5, x6, x_position
 */
check_ending:
  bltu     x_end, x_position, bad_signature
  addi     x5, x0, SIG_PADDED_BYTES
  beq      x11, x5, 2f
  addi     x5, x_position, 8
  bgeu     x_end, x5, bad_signature
  jal      x0, 2f
1:
  load_window
  srli     x5, x5, 24
  sll      x5, x5, x6
  andi     x5, x5, 0xff
  bne      x5, x0, bad_signature
  sub      x_position, x_position, x6
  addi     x_position, x_position, 8
2:
  bne      x_position, x_end, 1b
  ret

/**
 * Turn the codes of `split_codes` into coefficients in [0, q), in place.
 *
 * Minus zero is refused, and so is a magnitude of 2048 or more, which has 16 zeros or more.
 *
 * @param[in] x12: DMEM address of the codes
 *
 * clobbered: x5 to x7, x10 to x12, w0 to w3, FG0, FG1
 */
.type codes_to_coefficients, @function
codes_to_coefficients:
  splat    w3, 0x7f
  addi     x6, x0, 0x80
  addi     x7, x0, 0x81
  li       x10, 16 * 256
  addi     x11, x0, -1
  loopi    POLY_ROWS
    bn.ld    w0, 0(x12)
    bn.anyv.8s w0, x6, x7, FG1
    bn.anyv.8s w0, x10, x11, FG1

    /* w1 = the magnitude. */
    bn.shv.8s w1, w0 >> 8
    bn.shv.8s w1, w1 << 7
    bn.and   w2, w0, w3
    bn.or    w1, w1, w2

    /* w2 = the magnitude where the sign bit is set, and 0 elsewhere. Subtract it twice. */
    bn.shv.8s w2, w0 << 24
    bn.shva.8s w2, w2 >> 31
    bn.and   w2, w2, w1
    bn.subv.8s w1, w1, w2
    bn.subvm.8s w1, w1, w2
    bn.st    w1, 0(x12++)
  endloop
  if_out_of_range bad_signature
  ret
