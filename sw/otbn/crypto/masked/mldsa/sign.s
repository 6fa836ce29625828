/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Signing: ML-DSA.Sign_internal, Algorithm 7.

   `challenge` holds the NTT of -c over 256. A pass ends at its first failed check, and the low bits
   come first because they fail most often. DMEM has room for w, and slots for the first 9 - k
   polynomials of y, which z then replaces. The others, and s1 and s2, are made again under fresh
   masks whenever they are needed: response.s has z. The calls of dsa_squeeze_N lie between other
   steps, which hide the masked permutations. */

.macro mark_r
  reveal   "r, for the hints, once all of r and z have passed their checks"
.endm

/* A GPR = gamma1. */
.macro load_gamma1 gpr
  li       \gpr, 1<<17
  bne      x_set_44, x0, .Lgamma1\@
  li       \gpr, 1<<19
.Lgamma1\@:
.endm

/* Call one routine for ML-DSA-44, and another for the larger sets. */
.macro call_by_set routine_44, routine
  beq      x_set_44, x0, .Llarger\@
  jal      x1, \routine_44
  jal      x0, .Lcalled\@
.Llarger\@:
  jal      x1, \routine
.Lcalled\@:
.endm

.text

/**
 * OP_SIGN.
 */
.type sign, @function
sign:
  jal      x1, take_secrets
  li       x5, RANDOM_GIVEN
  and      x5, x_mode, x5
  bne      x5, x0, 1f
  fresh_shares w2, w3
  la       x5, key_rnd
  store_shares w2, w3, 0, SHARE_1, x5
  sec.clear low
1:
  li       x5, KEY_MASK
  and      x5, x_mode, x5
  beq      x5, x0, 2f
  jal      x1, expand_key
2:
  jal      x1, hash_message
  jal      x1, derive_mask_seed

  addi     x_kappa, x0, 0
  addi     x_nonce, x0, 0
  addi     x_passes, x0, MAX_PASSES
.Lpass:
  beq      x_passes, x0, give_up
  addi     x_passes, x_passes, -1
  jal      x1, commit
  jal      x1, hash_commitment
  public_dmem 0, x10, 64, "the hash that is the challenge of a pass"
  la       x15, scale_sign_challenge
  jal      x1, make_challenge

decide_pass:
  again    addi x11, x0, 0
  jal      x1, check_low_bits
  beq      x11, x0, .Lpass
  jal      x1, check_z
  beq      x11, x0, .Lpass

  jal      x1, reveal_r
  /* A share of r passes the checks that follow about as often as r does. */
  again    trap_unless_equal x10, x_w_end
  make_and_check_hints .Lpass
  again    jal x1, confirm_r
  clear_read
  gap

  jal      x1, reveal_z
  erase    w_vector_s1, W_ROWS
  la       x_vector, w_vector
  again    jal x1, confirm_z
  jal      x1, encode_signature

  addi     x_keep, x0, 0
  li       x5, KEY_REFRESH
  and      x5, x_mode, x5
  beq      x5, x0, succeed
  addi     x_keep, x0, KEEP_SK
  li       x5, KEY_SEED
  and      x5, x_mode, x5
  beq      x5, x0, succeed
  addi     x_keep, x0, KEEP_SEED
  jal      x0, succeed

give_up:
  addi     x10, x0, STATUS_GAVE_UP
  jal      x0, finish

/**
 * Line 6: mu. If the message needs a pause, share 1 of the secrets waits in scratch. Reading it
 * would tell the host nothing, but changing it would change the key.
 *
 * clobbered: x5 to x7, x10 to x15, w0, w1, TW, the sponge
 */
hash_message:
  la       x5, msg_next
  lw       x15, 0(x5)
  beq      x15, x0, 1f
  erase    w_vector, KEY_ROWS
  la       x14, seed_s1
  la       x12, w_vector
  jal      x1, move_share_1
1:
  la       x5, key_tr
  bn.ld    w0, 0(x5)
  bn.ld    w1, 32(x5)
  jal      x1, compute_mu
  bne      x15, x0, 2f
  ret
2:
  la       x14, w_vector
  la       x12, seed_s1
  jal      x0, move_share_1

/**
 * Line 7: stream_seed = rho'' = H(K || rnd || mu, 64). Constant time.
 *
 * clobbered: x5, x10, w0 to w15, TW, the masked state
 */
derive_mask_seed:
  mk.init
  la       x10, key_secret
  load_shares w2, w3, 0, SHARE_1, x10
  mk_absorb w2, w3, 0
  la       x10, key_rnd
  load_shares w2, w3, 0, SHARE_1, x10
  mk_absorb w2, w3, 1
  la       x10, mu
  unroll   V, 2, bn.ld w0+V, 32*V(x10)
  unroll   V, 2, mk.xor.s0 w0+V, 2+V
  mk_pad   SHAKE_PAD, 128, SHAKE256_RATE, w1, w_zero
  squeeze_seed 0
  sec.clear low
  ret

/**
 * Lines 11 to 13: w = A y to w_vector, and w1Encode(HighBits(w)) to `work`.
 *
 * It leaves the bytes of the next pass's first polynomial in `squeezed`. The time depends on rho,
 * and on whether they are still there.
 *
 * @param[in,out] x_kappa: counted up by l
 * @param[out]      x_out: the end of the encoding
 *
 * clobbered: x5, x6, x10 to x13, x_row, x_nonce, x_side, x_entry, x_kappa, x_count, x_poly, x_out,
 *            x_aux, x_slot, w0 to w31, TW, FG0, FG1, SB, the sponge, the masked state
 */
commit:
  addi     x5, x_kappa, 2
  beq      x5, x_nonce, 1f
  addi     x_nonce, x_kappa, 0
  jal      x1, squeeze_stream
1:
  addi     x_slot, x_w_end, 0
  addi     x_count, x0, 0
  loop     x_l
    jal      x1, start_column
    la       x10, squeezed
    la       x11, operand
    call_by_set dsa_unpack_18, dsa_unpack_20
    jal      x1, dsa_squeeze_0
    load_gamma1 x5
    li       x11, Q
    sub      x11, x11, x5
    jal      x1, transform_operand
    jal      x1, dsa_squeeze_1
    jal      x1, transform_operand
    jal      x1, dsa_squeeze_2
    addi     x6, x0, 1
    jal      x1, multiply_entries
    jal      x1, dsa_squeeze_3
    addi     x6, x_k, -1
    jal      x1, multiply_entries
    jal      x1, dsa_squeeze_4
    la       x5, operand
    beq      x5, x_slot, 2f
    addi     x_slot, x_slot, POLY_BYTES
2:
    addi     x_count, x_count, 1
  endloop
  add      x_kappa, x_kappa, x_l

  la       x_row, w_vector
  la       x_out, work
  loop     x_k
    .rept 2
      jal      x1, invert_row
      jal      x1, store_share
    .endr
    addi     x10, x_row, 0
    addi     x11, x_out, 0
    call_by_set dsa_high_bits_44, dsa_high_bits_16
    addi     x_row, x10, 0
    addi     x_out, x11, 0
  endloop
  ret

/**
 * P = one share of NTT(c s) / 256, from what unpack_secret gave for s. Constant time.
 *
 * @param[in,out] x11: as for transform_operand
 *
 * clobbered: x5, x10, x11, w0 to w31, TW
 */
multiply_secret:
  side_of  x10, operand
  jal      x1, poly_load_plus
  addi     x11, x0, 0
  jal      x1, poly_ntt
  jal      x0, multiply_by_challenge

/**
 * Lines 19, 21 and 23: replace w by -r = c s2 - w, and check the norm of LowBits(r).
 *
 * As in the unmasked application, that is a check that m r avoids [SET_R0_LOW, SET_R0_HIGH).
 *
 * @param[out] x11: 0 if the pass is rejected
 *
 * clobbered: x5, x6, x10 to x13, x_row, x_side, x_poly, x_secret, w0 to w31, TW, FG0, FG1, SB, MOD
 */
check_low_bits:
  la       x_secret, key_s1-SK_S1
  lw       x5, SET_SK_S2(x_set)
  add      x_secret, x_secret, x5
  la       x_row, w_vector
decided_r:
  jal      x1, unpack_secret
  loopi    2
    jal      x1, multiply_secret
    jal      x1, poly_intt
    add      x_poly, x_row, x_side
    addi     x10, x_poly, 0
    jal      x1, poly_subtract
    jal      x1, store_share
    addi     x10, x_row, 0
  endloop

decide_r:
  li       x5, Q
  lw       x11, SET_M(x_set)
  lw       x12, SET_R0_LOW(x_set)
  lw       x13, SET_R0_HIGH(x_set)
  sub      x11, x5, x11
  sub      x13, x5, x13
  add      x13, x13, x12
  jal      x1, dsa_avoids
  addi     x_row, x_row, POLY_BYTES
  again    trap_unless_equal x_row, x10
  beq      x11, x0, 2f
  twice    bne x_row, x_w_end, decided_r
2:
  twice    ret

/**
 * Replace share 0 of -r by r. Constant time.
 *
 * @param[out] x10: x_w_end
 *
 * clobbered: x5, x10 to x13, w0 to w15, TW
 */
reveal_r:
  la       x10, w_vector
  addi     x11, x10, 0
  li       x12, Q-1
  addi     x13, x0, 0
  loop     x_k
    dsa_reveal mark_r, 32
  endloop
  ret
