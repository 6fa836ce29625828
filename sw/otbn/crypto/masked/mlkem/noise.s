/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Noise polynomials: SamplePolyCBD_eta(PRF_eta(seed, N)), Algorithm 8, and their transforms.

   Three polynomials are under way at once. The masked sponge permutes for one; the masked adder
   converts the one before from SUMS to shares mod q; and between the steps of that conversion the
   program transforms another. Each share's transform hosts half of the steps. */

/* x_nonce holds SHAKE's padding too, which follows N. */
.macro start_first_prf
  li       x_nonce, SHAKE_PAD << 8
  start_prf
.endm

/* Start PRF(NOISE_SEED, N), and count N on. Changes w28 to w31 and TW. Ends with a gap. */
.macro start_prf
  mk.init
  bn.ld    w28, NOISE_SEED(x_secrets)
  bn.broadcast w31, x0
  mk.xor.s0 w28, 0
  clear_read
  bn.ld    w29, (SHARE+NOISE_SEED)(x_secrets)
  mk_absorb_word x_nonce, 32, w30, w31
  mk.xor.s1 w29, 0
  addi     x_nonce, x_nonce, 1
  mk_end_padding SHAKE256_RATE, w30
.endm

/* Point the conversion at the start of SUMS. */
.macro rewind_sums
  addi     x_nibbles0, x_secrets, SUMS
  add      x_nibbles1, x_nibbles0, x_share
.endm

/* Finish half a conversion, after work on either share. */
.macro end_half
  clear_write
  b2a_end
.endm

/* Split three rows into the 24-bit words of four registers. */
.macro unpack_rows to, from
  bn.unpk  \to, \from+1, \from, 0
  bn.unpk  \to+1, \from+1, \from, 192
  bn.unpk  \to+2, \from+2, \from+1, 128
  bn.unpk  \to+3, \from+2, \from+2, 64
.endm

/* The reverse, into the last rows that eta 3 uses of SUMS. */
.macro pack_rows from, share
  unroll   i, 3, bn.pack \from+i, \from+i+1, \from+i, 64*(i+1)
  unroll   i, 3, bn.st \from+i, (\share*SHARE+SUMS+32*(2+i))(x_secrets)
.endm

/* Copy those 128 fields from 6 bits to 4, at `pointer`. */
.macro narrow_fields pointer
  unroll   i, 16, bn.ldp.8s G+i, 6, x5++
  unroll   i, 16, bn.stp.8s G+i, 4, \pointer++
.endm

/* Form the rows that follow the first three of the PRF's output. Five rows of its first block,
   which ends 8 bytes into the last, are at `first`. */
.macro second_half first, share
  mk.read.\share \first+5, 0
  mk.read.\share \first+6, 1
  bn.lshi  \first+4, \first+4, \first+4 << 192
  bn.rshi  \first+4, \first+5, \first+4 >> 192
  bn.rshi  \first+5, \first+6, \first+5 >> 192
.endm

.text

/**
 * SUMS = eta1 + a polynomial with eta1, from the PRF that has been started. Starts the next PRF,
 * and rewinds the conversion's input. Constant time.
 *
 * clobbered: x5, x_nibbles0, x_nibbles1, x_nonce, w0 to w31, FG0, FG1, TW, SB, the masked state
 */
sample_eta1:
  bne      x_k, x_two, sample_eta2
  sec.clear all
  unroll   i, 5, mk.read.s0 w0+i, i
  unpack_rows CBD_S0, w0
  rewind_sums
  unroll   i, 5, mk.read.s1 w8+i, i
  mk.permute
  unpack_rows CBD_S1, w8
  jal      x1, sum_half
  second_half w0, s0
  unpack_rows CBD_S0, w3
  gap
  second_half w8, s1
  unpack_rows CBD_S1, w11
  start_prf
  jal      x1, sum_half
  rewind_sums
  ret

/**
 * Append the sums of 128 coefficients with eta 3 to SUMS. Constant time.
 *
 * @param[in] CBD_S0, CBD_S1: their bits
 *
 * clobbered: x5, x_nibbles0, x_nibbles1, w16 to w31, FG0, FG1, SB
 */
sum_half:
  cbd_sums 3, clear_write
  pack_rows CBD_S0, 0
  clear_write
  pack_rows CBD_S1, 1
  sec.clear high
  addi     x5, x_secrets, SUMS + 64
  add      x5, x5, x_share
  narrow_fields x_nibbles1
  sec.clear high
  clear_buffer w16
  clear_write
  addi     x5, x_secrets, SUMS + 64
  narrow_fields x_nibbles0
  sec.clear high
  clear_buffer w16
  ret

/**
 * As sample_eta1, with eta 2.
 *
 * @param[out] CBD_S0, CBD_S1: a copy of SUMS
 *
 * clobbered: x_nibbles0, x_nibbles1, x_nonce, w16 to w31, FG0, FG1, TW, the masked state
 */
sample_eta2:
  sec.clear high
  unroll   i, 4, mk.read.s1 CBD_S1+i, i
  rewind_sums
  unroll   i, 4, mk.read.s0 CBD_S0+i, i
  cbd_sums 2, start_prf
store_sums:
  clear_write
  unroll   i, 4, bn.st CBD_S0+i, (32*i)(x_nibbles0)
  clear_write
  unroll   i, 4, bn.st CBD_S1+i, (32*i)(x_nibbles1)
  ret

/* Double a share of the sums, and put the message's bits below them. The top bit of each sum is
   zero, so its two shares cancel where they land. */
.macro insert_message sums, temps, share
  unroll   i, 4, bn.ld \temps+i, (\share*SHARE+MESSAGE_BITS+32*i)(x_secrets)
  unroll   i, 4, bn.shv.8s \sums+i, \sums+i << 1
  unroll   i, 4, bn.xor \sums+i, \sums+i, \temps+i
  clear_flags
  clear_read
.endm

/**
 * SUMS = 2 (2 + a polynomial with eta 2) + the message's bits. Constant time.
 *
 * clobbered: x_nibbles0, x_nibbles1, x_nonce, w0 to w31, FG0, FG1, TW, the masked state
 */
sample_with_message:
  jal      x1, sample_eta2
  sec.clear low
  insert_message CBD_S0, w0, 0
  insert_message CBD_S1, w4, 1
  jal      x0, store_sums

/**
 * Convert all of SUMS, with no other work. Constant time.
 *
 * clobbered: x_nibbles0, x_nibbles1, x_converted, w16 to w31, SB
 */
convert_sums:
  sec.clear high
  b2a_begin
  b2a_step
  b2a_step
  loopi    VECTORS - 2
    b2a_step
  endloop
  b2a_end
  ret

/**
 * F = NTT(one share of a noise polynomial, plus a constant). Constant time.
 *
 * Meanwhile starts half a conversion, unless x_converted is 0. end_noise_ntt finishes it.
 *
 * @param[in] x10: DMEM address of the share
 * @param[in] x11: the constant, in both halves of the word
 *
 * clobbered: x5, x10, x_nibbles0, x_nibbles1, x_converted, w0 to w31, TW, SB
 */
noise_ntt:
  sec.clear all
  bn.ldt   0(x10++)
  bn.broadcast G, x11
  unroll   i, VECTORS-1, bn.qaddt.kem F+i, G, tw, x10++
  bn.qaddt.kem F+VECTORS-1, G, tw
  beq      x_converted, x0, 1f
  addi     x5, x_tables, ntt_zetas - tables
  bn.ldt   0(x5++)
  b2a_begin
  b2a_step
  ntt_layers kem, F, VECTORS, x5, b2a_step
  ret
1:
  ntt
  ret

/* Finish the half that noise_ntt started, if it did. */
.macro end_noise_ntt
  beq      x_converted, x0, 1f
  end_half
1:
.endm

/**
 * F = 128 NTT^-1(F), and start half a conversion meanwhile. G holds no share. Constant time.
 *
 * clobbered: x5, x_nibbles0, x_nibbles1, x_converted, w0 to w20, TW, SB
 */
converting_inverse_ntt:
  addi     x5, x_tables, intt_zetas - tables
  bn.ldt   0(x5++)
  b2a_begin
  b2a_step
  intt_layers kem, F, VECTORS, x5, b2a_step
  ret
