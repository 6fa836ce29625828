/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Moving secrets between the host and OTBN. Each gets a new sharing on its way in and out, and the
   host's half has both shares only at the very start and end of a run. */

.text

/**
 * Move share 0 of a secret and erase where it was, and refresh both shares. Constant time.
 *
 * @param[in] x10: DMEM address of share 0
 * @param[in] x11: the number of rows
 * @param[in] x12: where share 0 goes
 * @param[in] x13: DMEM address of share 1
 *
 * clobbered: x10, x12, x13, w0 to w15, TW, FG0, FG1
 */
reshare:
  bn.broadcast w_zero, x0
  loop     x11
    bn.ld    w1, 0(x10)
    bn.wsrr  w3, urnd
    bn.xor   w1, w1, w3
    bn.st    w1, 0(x12++)
    bn.st    w_zero, 0(x10++)
    clear_read
    bn.ld    w2, 0(x13)
    clear_flags
    bn.xor   w2, w2, w3
    bn.st    w2, 0(x13++)
    clear_read
    clear_write
    clear_flags
  endloop
  sec.clear low
  ret

/**
 * x11 = the number of rows of K, s1 and s2.
 *
 * clobbered: x11
 */
count_secret_rows:
  lw       x11, SET_SK_T0(x_set)
  srli     x11, x11, 5
  addi     x11, x11, 1 - SK_S1 / 32
  ret

/**
 * Copy rho, tr and t0.
 *
 * @param[in] x10, x12: the DMEM addresses of the source and the destination
 *
 * clobbered: x5, x10 to x12, w0
 */
copy_public_part:
  jal      x1, count_secret_rows
  lw       x5, SET_SK_ROWS(x_set)
  sub      x11, x5, x11
  jal      x0, copy_rows

/**
 * Take the secrets that the mode word says the host gives: a seed or a signing key, and rnd.
 *
 * clobbered: x5, x6, x10 to x13, w0 to w15, TW, FG0, FG1
 */
take_secrets:
  li       x5, RANDOM_GIVEN
  and      x5, x_mode, x5
  beq      x5, x0, 1f
  route    rnd_s0, key_rnd
  la       x13, rnd_s1
  addi     x11, x0, 1
  jal      x1, reshare
1:
  li       x5, KEY_MASK|OP_MASK
  and      x6, x_mode, x5
  addi     x5, x0, KEY_DEFAULT|OP_SIGN
  beq      x6, x5, 2f
  li       x5, KEY_SEED
  and      x5, x_mode, x5
  beq      x5, x0, 3f
  route    seed_s0, key_seed
  la       x13, seed_s1
  addi     x11, x0, 1
  jal      x0, reshare
2:
  route    sk_s0, key_secret
  la       x13, sk_s1
  jal      x1, count_secret_rows
  jal      x1, reshare
  erase    seed_s1, 1
  route    sk_public, key_rho
  jal      x0, copy_public_part
3:
  ret

/**
 * Give the host the secrets that x_keep names, and erase share 1 of the others.
 *
 * clobbered: x5, x10 to x13, w0 to w15, TW, FG0, FG1
 */
give_secrets:
  la       x13, seed_s1
  andi     x5, x_keep, KEEP_SEED
  beq      x5, x0, 1f
  route    key_seed, seed_s0
  addi     x11, x0, 1
  jal      x1, reshare
1:
  andi     x5, x_keep, KEEP_SK
  beq      x5, x0, 2f
  /* What lies before sk_s1 goes: rnd_s1, and seed_s1 unless it was given. */
  addi     x10, x13, 0
  la       x13, sk_s1
  sub      x11, x13, x10
  srli     x11, x11, 5
  jal      x1, erase_rows
  route    key_secret, sk_s0
  jal      x1, count_secret_rows
  jal      x1, reshare
2:
  /* The rest goes, and with it the first row of stream_s1, so that the count is not 0. */
  addi     x10, x13, 0
  la       x11, stream_s1+32
  sub      x11, x11, x10
  srli     x11, x11, 5
  jal      x0, erase_rows

/**
 * Move share 1 of the seed, rnd and the key. Constant time.
 *
 * @param[in] x14: where it is, which is erased
 * @param[in] x12: where it goes, which holds no share 0
 *
 * clobbered: x10 to x12, w0, TW
 */
move_share_1:
  jal      x1, count_secret_rows
  addi     x11, x11, 2
  addi     x10, x14, 0
  jal      x1, copy_rows
  clear_read
  addi     x10, x14, 0
  jal      x0, erase_rows
