/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The component scheme K-PKE, in shares: FIPS 203 section 5. Each routine leaves shares in
   `secrets`. Linear steps run on share 0 and then on share 1. */

.equ x_minus_eta, x13  /* -eta1 mod q, in both halves: what turns a sum into noise */
.equ x_last,      x14  /* where the loop over a vector ends */
.equ x_following, x15  /* see sample_factor */

/* Pack F at x_stream, with `small` bits a coefficient, or one more for k = 4, and return. */
.macro encode_and_return small
  beq      x_k, x_four, 1f
  each_vector bn.stp.16h F+i, \small, x_stream++
  ret
1:
  each_vector bn.stp.16h F+i, \small+1, x_stream++
  ret
.endm

/* x12 = the address of the first of two compress_rows, or for k = 4 the second. */
.macro choose_row table
  andi     x12, x_k, 4
  slli     x12, x12, 3
  addi     x12, x12, \table - data_start
.endm

/* Move x10 and x11 to PRODUCT and NOISE, for the gadgets of Compress. */
.macro compress_inputs
  addi     x10, x_secrets, PRODUCT
  addi     x11, x_secrets, NOISE
.endm

/* After compress_to_shares, pack both shares at x_stream with the routine `encode`. */
.macro encode_shares encode
  addi     x11, x_stream, 0
  add      x_stream, x_stream, x_share
  clear_write
  jal      x1, \encode
  sec.clear low
  clear_buffer G
  clear_write
  each_vector bn.ld F+i, (32*i)(x10)
  addi     x_stream, x11, 0
  jal      x1, \encode
  clear_buffer G
.endm

/* Compress PRODUCT and F, plus NOISE, and append the result at x_stream. It is revealed if that is
   in the host's half of DMEM. */
.macro append_to_ciphertext table, encode
  choose_row \table
  compress_inputs
  bltu     x_stream, x_secrets, 1f
  jal      x1, compress_to_shares
  encode_shares \encode
  jal      x0, 2f
1:
  jal      x1, compress_and_reveal
  jal      x1, \encode
2:
.endm

/* Transform share 0 of a product, put it aside, and make room for share 1. */
.macro finish_share_0
  jal      x1, converting_inverse_ntt
  clear_write
  store_polynomial PRODUCT, x_secrets
  end_half
  sec.clear all
.endm

/* x10 = the noise buffer that has just been filled, and x_converted = the other one. */
.macro next_noise
  andi     x_converted, x_converted, ~(2 * UNPACKED)
  xori     x10, x_converted, UNPACKED
.endm

.text

/**
 * Pack F as a polynomial of the ciphertext's first part.
 *
 * clobbered: x_stream, SB
 */
pack_u:
  encode_and_return 10

/**
 * Pack F as the ciphertext's second part.
 *
 * clobbered: x_stream, SB
 */
pack_v:
  encode_and_return 4

/**
 * Pack F as a message.
 *
 * clobbered: x_stream, SB
 */
pack_message:
  each_vector bn.stp.16h F+i, 1, x_stream++
  ret

/**
 * Replace one share of a noise polynomial in the factor by its NTT, and do half a conversion.
 *
 * @param[in]      x11: the constant for noise_ntt
 * @param[in] x_stream: DMEM address for the NTT's ByteEncode_12, if x_following is not 0
 *
 * clobbered: x5, x10, x_nibbles0, x_nibbles1, x_converted, x_stream, x_plain, x_twisted,
 *            w0 to w31, TW, SB
 */
append_share:
  addi     x10, x_plain, 0
  jal      x1, noise_ntt
  sec.clear high
  clear_write
  jal      x1, append_polynomial
  beq      x_following, x0, 1f
  encode_12 x_stream
  clear_write
  clear_buffer G
1:
  sec.clear high
  end_noise_ntt
  ret

/**
 * factor = NTT(a vector with eta1), from the PRF that has been started. Constant time.
 *
 * @param[in] x_following: in key generation, the DMEM address for one more polynomial with eta1,
 *                         and the vector is packed at x_stream too; otherwise 0
 *
 * clobbered: x5, x10, x11, x_minus_eta, x_last, x_nibbles0, x_nibbles1, x_converted, x_nonce,
 *            x_stream, x_plain, x_twisted, w0 to w31, FG0, FG1, TW, SB, the masked state
 */
sample_factor:
  li       x_minus_eta, (Q - 2) * 0x10001
  bne      x_k, x_two, 1f
  li       x_minus_eta, (Q - 3) * 0x10001
1:
  rewind_factor
  addi     x_converted, x_plain, 0
  addi     x_last, x_twisted_base, -UNPACKED
  jal      x1, sample_eta1
  jal      x1, convert_sums
  loop     x_k
    bne      x_plain, x_last, 2f
    addi     x_converted, x_following, 0
    beq      x_following, x0, 3f
2:
    jal      x1, sample_eta1
3:
    addi     x11, x_minus_eta, 0
    jal      x1, append_share
    li       x5, SHARE - UNPACKED
    add      x_plain, x_plain, x5
    add      x_twisted, x_twisted, x5
    addi     x_stream, x_stream, -POLY_BYTES
    add      x_stream, x_stream, x_share
    addi     x11, x0, 0
    jal      x1, append_share
    sub      x_plain, x_plain, x_share
    sub      x_twisted, x_twisted, x_share
    sub      x_stream, x_stream, x_share
  endloop
  ret

/**
 * K-PKE.KeyGen: Algorithm 13. Writes dk_PKE at x_dk, and the host's `ek`.
 *
 * Constant time, but for the sampling of the matrix.
 *
 * @param[in] w0, w1: d
 *
 * clobbered: x2 to x5, x10 to x15, x_stream, x_nonce to x_twisted, w0 to w31, FG0, FG1, TW, SB,
 *            the sponge, the masked state
 */
.type pke_keygen, @function
pke_keygen:
  /* (rho, sigma) = G(d || k) */
  mk.init
  mk_absorb w0, w1, 0
  bn.broadcast w3, x0
  addi     x5, x_k, SHA3_PAD << 8
  mk_absorb_word x5, 32, w2, w3
  mk_end_padding SHA3_512_RATE, w2
  mk_squeeze w0, w1, 1
  store_shares w0, w1, NOISE_SEED, SHARE+NOISE_SEED, x_secrets
  mk_squeeze w0, w1, 0
  start_first_prf
  sec.put  w0, w3
  gap
  reveal   "rho, which is part of the encapsulation key"
  sec.add.join w1, w3
  sec.get.s1 w3
  bn.st    w3, 0(x_rho)

  /* factor = NTT(s); dk_PKE = ByteEncode_12(factor) */
  addi     x_stream, x_dk, 0
  addi     x_following, x_secrets, NOISE
  jal      x1, sample_factor

  /* t[i] = NTT(e[i]) + A[i] o factor, where A[i, j] comes from rho || j || i */
  addi     x_stream, x_ek, 0
  addi     x_last, x_rho, -POLY_BYTES
  addi     x_row, x0, 0
  addi     x_column_step, x0, 1
  loop     x_k
    start_matrix_row
    next_noise
    addi     x_unrevealed, x10, 0
    bne      x_stream, x_last, 1f
    addi     x_converted, x0, 0
    jal      x0, 2f
1:
    jal      x1, sample_eta1
2:
    addi     x11, x_minus_eta, 0
    jal      x1, noise_ntt
    jal      x1, add_sampled_row
    store_polynomial 0, x_unrevealed
    end_noise_ntt
    clear_read

    add      x10, x_unrevealed, x_share
    addi     x11, x0, 0
    jal      x1, noise_ntt
    addi     x5, x_k, -2
    jal      x1, add_kept_row
    end_noise_ntt
    addi     x_revealed, x_stream, 0
    jal      x1, finish_key_row
    addi     x_stream, x_revealed, 0
    addi     x_row, x_row, 1 << 8
  endloop
  ret

/**
 * K-PKE.Encrypt: Algorithm 14, of MESSAGE_BITS under the host's `ek`, from the first PRF on.
 *
 * Constant time, but for the sampling of the matrix.
 *
 * @param[in] x12: DMEM address for the ciphertext: the host's `ct`, or else share 0 of the
 *                 remainders that compress_to_shares gives
 *
 * clobbered: x2 to x5, x10 to x15, x_stream, x_nonce to x_twisted, w0 to w31, FG0, FG1, TW, SB,
 *            the sponge, the masked state
 */
pke_encrypt:
  /* factor = NTT(y) */
  addi     x_following, x0, 0
  jal      x1, sample_factor

  /* u[i] = NTT^-1(A^T[i] o factor) + e1[i], where A^T[i, j] comes from rho || i || j */
  addi     x_stream, x12, 0
  addi     x_row, x0, 0
  addi     x_column_step, x0, 1 << 8
  loop     x_k
    start_matrix_row
    jal      x1, sample_eta2
    addi     x_converted, x_secrets, NOISE
    sec.clear all
    jal      x1, add_sampled_row
    finish_share_0
    addi     x5, x_k, 0
    jal      x1, add_kept_row
    jal      x1, converting_inverse_ntt
    end_half
    append_to_ciphertext compress_u, pack_u
    addi     x_row, x_row, 1
  endloop

  /* v = NTT^-1(t o factor) + e2 + mu */
  jal      x1, sample_with_message
  addi     x_converted, x_secrets, NOISE
  sec.clear all
  addi     x10, x_ek, 0
  rewind_factor
  jal      x1, add_inner_product
  finish_share_0
  addi     x10, x_ek, 0
  rewind_share_1
  jal      x1, add_inner_product
  jal      x1, converting_inverse_ntt
  end_half
  append_to_ciphertext compress_v, pack_v
  ret

/**
 * K-PKE.Decrypt: Algorithm 15, of the host's `ct` with the key at x_dk, into MESSAGE.
 *
 * First gives the key a new sharing. Meanwhile absorbs all of J, and fills `expected_ct`.
 * Constant time.
 *
 * clobbered: x5, x6, x10 to x13, x_stream, x_block, x_plain, x_twisted, w0 to w31, TW, SB,
 *            the masked state
 */
pke_decrypt:
  addi     x10, x_dk, 0
  loop     x_k
    jal      x1, absorb_block
    jal      x1, refresh_polynomial
    rewind_factor   /* for below; a loop cannot end in a call */
  endloop

  /* factor = NTT(u'), which is public. u' has the remainders r that a valid c' must have. */
  la       x_stream, ct
  la       x13, expected_ct
  choose_row compress_u
  loop     x_k
    jal      x1, absorb_block
    jal      x1, decode_u
    bn.ldt   0(x12)
    each_vector bn.qmult.kem G+i, F+i, tw[1]
    each_vector bn.qaddt.kem G+i, G+i, tw[6]
    beq      x_k, x_four, 1f
    each_vector bn.stp.16h G+i, 10, x13++
    jal      x0, 2f
1:
    each_vector bn.stp.16h G+i, 11, x13++
2:
    jal      x1, append_ntt
    nop
  endloop
  jal      x1, absorb_block

  /* The second part of the ciphertext is its own remainders. */
  unroll   i, 5, bn.ld F+i, (32*i)(x_stream)
  unroll   i, 5, bn.st F+i, (32*i)(x13)
  jal      x1, decode_v
  each_vector bn.st G+i, (NOISE+32*i)(x_secrets)

  /* w = v' - NTT^-1(s o factor) */
  addi     x10, x_dk, 0
  jal      x1, key_product
  store_polynomial PRODUCT, x_secrets
  jal      x1, absorb_block
  add      x10, x_dk, x_share
  jal      x1, key_product

  /* v' has no share 1: the gadget reads those rows and multiplies them by zero. */
  sec.clear high
  each_vector bn.st G, (SHARE+NOISE+32*i)(x_secrets)
  compress_inputs
  low_address x12, compress_w
  jal      x1, compress_to_shares
  addi     x_stream, x_secrets, MESSAGE
  encode_shares pack_message
  ret

/**
 * F = 128 NTT^-1(one share of dk_PKE o factor), and absorb a block of J. Constant time.
 *
 * @param[in] x10: DMEM address of the share
 *
 * clobbered: x5, x6, x10, x_block, x_plain, x_twisted, w0 to w31, TW, SB, the masked state
 */
key_product:
  sec.clear all
  rewind_factor
  jal      x1, add_inner_product
  clear_buffer G
  jal      x1, absorb_block
  jal      x0, inverse_ntt
