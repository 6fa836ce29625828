/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Key generation: ML-DSA.KeyGen_internal, Algorithm 6. */

.macro mark_t
  reveal   "t: the public key is t1, and FIPS 204 does not keep t0 secret"
.endm

.text

/**
 * OP_KEYGEN. Of a sideloaded key, only the public key comes out.
 */
.type keygen, @function
keygen:
  jal      x1, take_secrets
  jal      x1, expand_key

  /* Share 1 of t goes, from the end of the public key on. */
  lw       x5, SET_PK_BYTES(x_set)
  la       x10, pk
  add      x10, x10, x5
  srli     x5, x5, 5
  addi     x11, x0, W_ROWS
  sub      x11, x11, x5
  jal      x1, erase_rows

  addi     x_keep, x0, 0
  li       x5, KEY_SIDELOAD
  and      x5, x_mode, x5
  bne      x5, x0, succeed
  route    key_rho, sk_public
  jal      x1, copy_public_part
  addi     x_keep, x0, KEEP_SK
  li       x5, KEY_SEED
  and      x5, x_mode, x5
  bne      x5, x0, succeed
  addi     x_keep, x0, KEEP_SK|KEEP_SEED
  jal      x0, succeed

/**
 * Make the seed xi at key_seed, from RND or the key manager, unless the host gave it.
 *
 * clobbered: x5, x6, x10, w0 to w15, FG0, FG1, the masked state
 */
make_seed:
  li       x5, KEY_MASK
  and      x6, x_mode, x5
  li       x5, KEY_SEED
  beq      x6, x5, 3f
  bne      x6, x0, 1f
  fresh_shares w2, w3
  jal      x0, 2f
1:
  addi     x10, x_set, SET_LABEL
  jal      x1, masked_sideload_start
  mk_squeeze w2, w3, 0
2:
  la       x5, key_seed
  store_shares w2, w3, 0, SHARE_1, x5
  sec.clear low
3:
  ret

/**
 * Make the public key in `pk`, and the private key in key_secret and from key_rho on.
 *
 * The time depends on rho and on discarded candidates alone.
 *
 * clobbered: x5, x6, x10 to x14, x_row, x_nonce, x_side, x_entry, x_count, x_packed, x_poly, x_out,
 *            x_aux, x_secret, x_slot, w0 to w31, TW, FG0, FG1, SB, the sponge, the masked state
 */
expand_key:
  jal      x1, make_seed

  /* Line 1: rho, rho', K = H(xi || k || l, 128). */
  la       x10, key_seed
  mk.init
  load_shares w2, w3, 0, SHARE_1, x10
  mk_absorb w2, w3, 0
  slli     x6, x_l, 8
  or       x6, x6, x_k
  bn.broadcast w_zero, x0
  mk_absorb_word x6, 32, w1, w_zero
  mk_pad   SHAKE_PAD, 34, SHAKE256_RATE, w1, w_zero
  squeeze_seed 1
  mk_squeeze w2, w3, 3
  la       x10, key_secret
  store_shares w2, w3, 0, SHARE_1, x10

  addi     x5, x0, -1
  csrrw    x0, sec_join_mask, x5
  mk_squeeze w2, w3, 0
  sec.put  w2, w_zero
  la       x10, key_rho
  reveal   "rho is part of the public key"
  sec.add.join w3, w_zero
  sec.clear low
  sec.get.s1 w1
  public   w1, "rho is part of the public key"
  bn.st    w1, 0(x10)

  jal      x1, expand_s
  jal      x1, compute_t

  la       x10, key_rho
  bn.ld    w0, 0(x10)
  la       x10, pk
  bn.st    w0, 0(x10)
  la       x12, w_vector
  slli     x13, x_k, 4
  jal      x1, hash_public_key
  la       x10, key_tr
  store_hash 0, x10
  ret

/**
 * Lines 5 and 6: t = A s1 + s2, and its parts t1 to `pk` and t0 to key_t0.
 *
 * The time depends on rho alone.
 *
 * clobbered: x5, x6, x10 to x13, x_row, x_side, x_entry, x_count, x_packed, x_poly, x_out, x_aux,
 *            x_secret, x_slot, w0 to w31, TW, FG0, FG1, SB, the sponge
 */
compute_t:
  la       x_secret, key_s1
  la       x_slot, operand
  addi     x_count, x0, 0
  loop     x_l
    jal      x1, start_column
    jal      x1, unpack_secret
    jal      x1, transform_operand
    jal      x1, transform_operand
    addi     x6, x_k, 0
    jal      x1, multiply_entries
    addi     x_count, x_count, 1
  endloop

  /* `pk` grows over the polynomials of share 1 that have been revealed. */
  la       x_row, w_vector
  la       x_out, pk+PK_T1
  la       x_packed, key_t0
  loop     x_k
    jal      x1, unpack_secret
    loopi    2
      jal      x1, invert_row
      side_of  x10, operand
      jal      x1, poly_subtract
      jal      x1, store_share
      nop
    endloop
    addi     x10, x_row, 0
    addi     x11, x_row, 0
    addi     x12, x0, 1
    lw       x13, SET_ETA(x_set)
    dsa_reveal mark_t, 32

    addi     x_aux, x_row, 0
    jal      x1, poly_load
    addi     x_row, x_aux, 0
    addi     x_aux, x_packed, 0
    la       x_poly, work
    jal      x1, pack_t
    addi     x_packed, x_aux, 0
  endloop
  ret
