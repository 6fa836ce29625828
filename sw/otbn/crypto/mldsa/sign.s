/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Signing: ML-DSA.Sign_internal, Algorithm 7.

   `challenge` holds the NTT of -c, and vector_hat that of y, both over 256. A pass ends at its
   first failed check; the low bits come first because they fail most often. */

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
  bn.xor   w0, w0, w0
  bn.ld    w1, 0(x5)
  bn.st    w0, 0(x5)
2:
  bn.wsrw  acc, w1

  jal      x1, take_signing_key
  addi     x10, x_key, SK_TR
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
  kc.pad   SHAKE_PAD
  kc.squeeze w0, 32
  kc.squeeze w1, 32
  bn.wsrw  mod, w0
  bn.wsrw  acc, w1

  beq      x_sealed, x0, 3f
  jal      x1, seal_key
3:
  addi     x_rho, x_key, 0
  addi     x_kappa, x0, 0
  addi     x_passes, x0, MAX_PASSES

.Lpass:
  addi     x10, x0, STATUS_GAVE_UP
  beq      x_passes, x0, finish
  addi     x_passes, x_passes, -1

  jal      x1, commit
  jal      x1, hash_commitment
  la       x10, c_tilde
  public_dmem 0, x10, 64, "the challenge of a pass"
  la       x15, scale_sign_challenge
  jal      x1, make_challenge

  jal      x1, check_low_bits
  bne      x10, x0, .Lpass
  jal      x1, check_z
  bne      x10, x0, .Lpass
  jal      x1, make_hints
  bne      x10, x0, .Lpass
  jal      x1, too_many_hints
  public   x10, "which check rejects a pass"
  bne      x10, x0, .Lpass

  jal      x1, erase_secret_inputs
  jal      x1, encode_signature
  addi     x_ok, x0, STATUS_OK
  jal      x0, finish_scratch

/**
 * Point x_key at the private key. It is at hidden_key, with x_sealed set, unless the host gave it
 * expanded and the message needs no pause.
 *
 * clobbered: x5 to x7, x10 to x12, x_key, x_sealed, x_rho, x_entry, x_packed, x_poly, x_out, x_aux,
 *            w0 to w31, TW, FG0, SB, the sponge
 */
take_signing_key:
  la       x_key, hidden_key
  addi     x_sealed, x0, 1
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
  addi     x_sealed, x0, 0
  ret
2:
  la       x10, sk
  lw       x11, SET_SK_ROWS(x_set)
  addi     x12, x_key, 0
  jal      x1, copy_rows
  la       x10, sk
  jal      x0, erase_rows

/**
 * Lines 11 to 13: y to vector_hat, w = A y to w_vector, and w1Encode(HighBits(w)) to `work`.
 *
 * The time depends on rho alone.
 *
 * clobbered: x5, x6, x10, x11, x_kappa, x_entry, x_poly, x_out, w0 to w31, TW, SB, the sponge
 */
commit:
  la       x_poly, vector_hat
  loop     x_l
    jal      x1, expand_mask
    append_to_vector
  endloop

  jal      x1, matrix_start
  la       x11, w_vector
  la       x_out, work
  loop     x_k
    jal      x1, matrix_row
    jal      x1, poly_intt
    addi     x10, x11, 0
    jal      x1, poly_store
    addi     x11, x10, 0
    jal      x1, poly_high_bits
    addi     x10, x_out, 0
    jal      x1, pack_w1
    addi     x_out, x10, 0
  endloop
  ret

/**
 * P = the NTT of -c s, for the next polynomial s of s1 or s2. Constant time.
 *
 * @param[in,out] x_packed: the address of s in `sk`; left just past it
 *
 * clobbered: x5, x10 to x13, x_packed, w0 to w31, TW, FG0, SB, the sponge
 */
challenge_times_secret:
  lw       x11, SET_S_ROWS(x_set)
  jal      x1, fetch_secret
  jal      x1, unpack_s
  jal      x1, poly_ntt
  la       x10, challenge
  jal      x0, poly_multiply

/**
 * Lines 19, 21 and 23: replace w by r = w - c s2, and check the norm of LowBits(r).
 *
 * With m = (q - 1) / (2 gamma2), m r = m r0 - r1 mod q, and r1 is below m. So |r0| < B exactly
 * when m r, centred, lies in (-m B, m (B - 1)]; SET_R0_LOW and SET_R0_HIGH bound the rest.
 *
 * @param[out] x10: not 0 if the pass is rejected
 *
 * clobbered: x5, x10 to x13, x_count, x_packed, x_poly, w0 to w31, TW, FG0, SB, the sponge
 */
check_low_bits:
  lw       x5, SET_SK_S2(x_set)
  add      x_packed, x_key, x5
  la       x_poly, w_vector
  addi     x_count, x_k, 0
1:
  jal      x1, challenge_times_secret
  jal      x1, poly_intt
  addi     x10, x_poly, 0
  jal      x1, poly_add
  each_vector bn.st w0+V, 0(x_poly++)

  bn.ldt   SET_M(x_set)
  each_vector bn.qmult.dsa w0+V, w0+V, tw[0]
  lw       x10, SET_R0_LOW(x_set)
  lw       x11, SET_R0_HIGH(x_set)
  jal      x1, poly_any_between
  public   x10, "which check on which polynomial rejects a pass"
  bne      x10, x0, 2f
  addi     x_count, x_count, -1
  bne      x_count, x0, 1b
2:
  ret

/**
 * Lines 18, 20 and 23: replace the NTT of y by -z = -c s1 - y, and check its norm.
 *
 * @param[out] x10: not 0 if the pass is rejected
 *
 * clobbered: x5, x10 to x13, x_count, x_packed, x_poly, w0 to w31, TW, FG0, SB, the sponge
 */
check_z:
  addi     x_packed, x_key, SK_S1
  la       x_poly, vector_hat
  addi     x_count, x_l, 0
1:
  jal      x1, challenge_times_secret
  addi     x10, x_poly, 0
  jal      x1, poly_subtract
  jal      x1, poly_intt
  lw       x10, SET_Z_BOUND(x_set)
  jal      x1, poly_norm_reaches
  public   x10, "which check on which polynomial rejects a pass"
  bne      x10, x0, 2f
  each_vector bn.st w0+V, 0(x_poly++)
  addi     x_count, x_count, -1
  bne      x_count, x0, 1b
2:
  ret

/**
 * sigEncode, Algorithm 26: c-tilde, z and the hints, as one stream. They are public by now.
 *
 * clobbered: x5, x7, x10 to x14, x_poly, x_out, w0 to w31, TW, FG0, SB
 */
encode_signature:
  la       x10, c_tilde
  addi     x11, x0, 2
  la       x12, sig
  jal      x1, copy_rows
  la       x10, sig
  lw       x5, SET_C_BYTES(x_set)
  add      x10, x10, x5
  resume_stream

  la       x_poly, vector_hat
  addi     x_out, x10, 0
  loop     x_l
    addi     x10, x_poly, 0
    lw       x11, SET_GAMMA1(x_set)
    jal      x1, poly_load_plus
    addi     x_poly, x10, 0
    addi     x10, x_out, 0
    jal      x1, pack_z
    addi     x_out, x10, 0
  endloop
  jal      x0, pack_hints
