/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Signing: ML-DSA.Sign_internal, Algorithm 7.

   `challenge` holds the NTT of -c, and the vector that of y, both over 256. A pass ends at its
   first failed check; the low bits come first because they fail most often. So most passes use the
   first polynomials of s2, and where there is room their NTTs are kept in a cache. */

.text

/**
 * OP_SIGN.
 */
.type sign, @function
sign:
  /* Randomness and the sideloaded key come first, since a fault there would stop the program. */
  li       x5, RANDOM_GIVEN
  and      x5, x_mode, x5
  bne      x5, x0, 1f
  bn.wsrr  w1, rnd
  jal      x0, 2f
1:
  la       x5, rnd
  bn.broadcast w0, x0
  bn.ld    w1, 0(x5)
  bn.st    w0, 0(x5)
2:
  /* rnd waits in ACC, which even a key generation leaves alone. */
  bn.wsrw  acc, w1

  jal      x1, take_signing_key
  bn.ld    w0, SK_TR(x_key)
  bn.ld    w1, SK_TR+32(x_key)
  jal      x1, compute_mu

  /* rho'' = H(K || rnd || mu, 64). */
  la       x5, mu
  kc.init  shake256
  bn.wsrr  w1, acc
  bn.ld    w0, SK_K(x_key)
  bn.ld    w2, 0(x5)
  bn.ld    w3, 32(x5)
  .irp part, w0, w1, w2, w3
    kc.absorb \part, 32
  .endr
  finish_hash
  bn.wsrw  mod, w0
  bn.wsrw  acc, w1

  beq      x_encrypted, x0, 3f
  jal      x1, encrypt_key
3:
  jal      x1, fill_cache
  addi     x_rho, x_key, 0
  addi     x_kappa, x0, 0
  addi     x_passes, x0, MAX_PASSES

.Lpass:
  bne      x_passes, x0, 4f
  addi     x10, x0, STATUS_GAVE_UP
  jal      x0, finish
4:
  addi     x_passes, x_passes, -1
  jal      x1, commit
  jal      x1, hash_commitment
  public_dmem 0, x10, 64, "the hash that is the challenge of a pass"
  la       x15, scale_sign_challenge
  jal      x1, make_challenge

decide_pass:
  jal      x1, check_low_bits
  bne      x10, x0, .Lpass
  jal      x1, check_z
  bne      x10, x0, .Lpass
  make_and_check_hints .Lpass
  again    jal x1, confirm_r
  again    jal x1, confirm_z

  jal      x1, erase_secret_inputs
  jal      x1, encode_signature
  addi     x12, x0, STATUS_OK
  jal      x0, finish_scratch

/**
 * Point x_key at the private key. It is at hidden_key, with x_encrypted set, unless the host gave
 * it expanded and the message needs no pause.
 *
 * clobbered: x5 to x7, x10 to x13, x_key, x_encrypted, x_rho, x_entry, x_packed, x_poly, x_out,
 *            x_aux, w0 to w31, TW, FG0, SB, the sponge
 */
take_signing_key:
  la       x_key, hidden_key
  addi     x_encrypted, x0, 1
  li       x5, KEY_MASK
  and      x5, x_mode, x5
  beq      x5, x0, 1f
  jal      x1, take_seed
  jal      x0, expand_key
1:
  la       x5, msg_next
  lw       x5, 0(x5)
  bne      x5, x0, 2f
  la       x_key, sk
  addi     x_encrypted, x0, 0
  ret
2:
  la       x10, sk
  lw       x11, SET_SK_ROWS(x_set)
  addi     x12, x_key, 0
  jal      x1, copy_rows
  la       x10, sk
  jal      x0, erase_rows

/**
 * Store the NTTs of the first SET_CACHED polynomials of s2, from x_w_end on. Constant time.
 *
 * clobbered: x5, x10 to x13, x_packed, x_poly, x_secret, w0 to w31, TW, FG0, SB, the sponge
 */
fill_cache:
  lw       x5, SET_SK_S2(x_set)
  seek_secret x5
  addi     x_poly, x_w_end, 0
  lw       x5, SET_CACHED(x_set)
  beq      x5, x0, 1f
  loop     x5
    jal      x1, transform_secret
    jal      x1, poly_store
    nop
  endloop
1:
  ret

/**
 * P = the NTT of the next polynomial of s1 or s2. Constant time.
 *
 * clobbered: x5, x10 to x13, x_packed, x_secret, w0 to w31, TW, FG0, SB, the sponge
 */
transform_secret:
  fetch_secret s
  jal      x1, unpack_s
  jal      x0, poly_ntt

/**
 * Lines 11 to 13: y to the vector, w = A y to w_vector, and w1Encode(HighBits(w)) to `work`.
 *
 * The time depends on rho alone.
 *
 * @param[out] x_out: the end of that encoding
 *
 * clobbered: x5, x6, x10, x_kappa, x_entry, x_poly, x_out, w0 to w31, TW, SB, the sponge
 */
commit:
  addi     x_poly, x_vector, 0
  loop     x_l
    jal      x1, expand_mask
    append_to_vector
  endloop

  /* Each row spills into the place where it is then stored. */
  jal      x1, matrix_start
  la       x_out, work
  la       x_poly, w_vector
  loop     x_k
    jal      x1, matrix_row
    jal      x1, poly_intt
    jal      x1, poly_store
    jal      x1, poly_high_bits
    jal      x1, pack_w1
    nop
  endloop
  ret

/**
 * Lines 19, 21 and 23: replace w by r = w - c s2, and check the norm of LowBits(r).
 *
 * With m = (q - 1) / (2 gamma2), m r = m r0 - r1 mod q, and r1 is below m. So |r0| < B exactly
 * when m r, centred, lies in (-m B, m (B - 1)]; SET_R0_LOW and SET_R0_HIGH bound the rest.
 *
 * @param[out] x10: not 0 if the pass is rejected
 *
 * clobbered: x5, x10 to x13, x_packed, x_poly, x_aux, x_secret, w0 to w31, TW, FG0, SB, the sponge
 */
check_low_bits:
  lw       x5, SET_SK_REST(x_set)
  seek_secret x5
  la       x_poly, w_vector
  addi     x_aux, x_w_end, 0
decided_r:
  /* The cache ends at x_vector, unless it holds all of s2. */
  bgeu     x_aux, x_vector, 1f
  jal      x1, poly_load
  jal      x0, 2f
1:
  jal      x1, transform_secret
2:
  jal      x1, multiply_by_challenge
  jal      x1, poly_intt
  addi     x10, x_poly, 0
  jal      x1, poly_add
  jal      x1, poly_store

decide_r:
  bn.ldt   SET_M(x_set)
  each_vector bn.qmult.dsa w0+V, w0+V, tw[0]
  lw       x10, SET_R0_LOW(x_set)
  lw       x11, SET_R0_HIGH(x_set)
  jal      x1, poly_any_between
  public   x10, "which check on which polynomial rejects a pass"
  bne      x10, x0, 3f
  twice    bne x_poly, x_w_end, decided_r
3:
  ret

/**
 * Lines 18, 20 and 23: replace the NTT of y by -z = -c s1 - y, and check its norm.
 *
 * @param[out] x10: not 0 if the pass is rejected
 *
 * clobbered: x5, x10 to x13, x_count, x_packed, x_poly, x_secret, w0 to w31, TW, FG0, SB,
 *            the sponge
 */
check_z:
  addi     x5, x0, SK_S1
  seek_secret x5
  addi     x_poly, x_vector, 0
  addi     x_count, x_l, 0
decided_z:
  jal      x1, transform_secret
  jal      x1, multiply_by_challenge
  addi     x10, x_poly, 0
  jal      x1, poly_subtract
  jal      x1, poly_intt
decide_z:
  lw       x10, SET_Z_BOUND(x_set)
  jal      x1, poly_norm_reaches
  public   x10, "which check on which polynomial rejects a pass"
  bne      x10, x0, 2f
  jal      x1, poly_store
  addi     x_count, x_count, -1
  bne      x_count, x0, decided_z
2:
  ret
