/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The operations: the algorithms of sections 6 and 7, with their key checks. Each erases the
   shares that it used, and ends the run. */

.equ x_refresh, x7  /* KEY_REFRESH or 0; decapsulation takes it out of x_options */

/* x13 = the number of rows of `secrets` that this parameter set uses, in each share. */
.macro working_rows
  slli     x13, x_k, 5
  addi     x13, x13, FACTOR / 32
.endm

/* Refuse the mode unless x_options is KEY_DEFAULT, KEY_SEED or KEY_SIDELOAD. */
.macro require_key_source
  li       x5, KEY_MASK
  bgeu     x_options, x5, bad_mode
.endm

/* Keep dk_PKE and z in the scratch half of DMEM. */
.macro use_derived_key
  li       x_dk, DERIVED
  add      x_dk, x_dk, x_secrets
.endm

/* Erase a row of both shares, with a WDR that holds zero. */
.macro erase_pair zero, offset, base
  bn.st    \zero, \offset(\base)
  bn.st    \zero, (SHARE+\offset)(\base)
.endm

/* Point erase_job at share 1 of the working secrets. */
.macro turn_to_share_1
  add      x12, x_secrets, x_share
.endm

/* Copy one share of MESSAGE to MESSAGE_BITS. */
.macro spread_message
  addi     x10, x5, MESSAGE_BITS - MESSAGE
  each_vector bn.ldp.16h F+i, 1, x5++
  each_vector bn.stp.16h F+i, 4, x10++
  sec.clear low
  clear_buffer G
  clear_write
.endm

.text

/**
 * ML-KEM.KeyGen: Algorithms 16 and 19.
 */
.type keygen, @function
keygen:
  require_key_source
  addi     x_refresh, x0, 0
  li       x5, KEY_SIDELOAD
  bne      x_options, x5, 1f

  /* The host gets only the encapsulation key of a sideloaded seed. */
  use_derived_key
1:
  jal      x1, generate_key
  bltu     x_dk, x_secrets, 2f
  jal      x1, erase_key
2:
  jal      x1, erase_share_1
  jal      x0, succeed

/**
 * Make the key from the seed that x_options selects, with dk_PKE and z at x_dk, and erase share 0
 * of the working secrets. Fills the host's seed if RND is the source. If that is an input, it is
 * erased, or refreshed if x_refresh says so.
 *
 * clobbered: x2 to x6, x10 to x15, x_stream, x_nonce to x_twisted, w0 to w31, FG0, FG1, TW, SB,
 *            the sponge, the masked state
 */
generate_key:
  la       x10, seed_s0
  beq      x_options, x0, 1f
  li       x5, KEY_SEED
  bne      x_options, x5, 3f
  load_shares w0, w1, 0, SHARE, x10
  load_shares w2, w3, 32, SHARE+32, x10
  refresh_shares w0, w1, w4
  refresh_shares w2, w3, w4
  bne      x_refresh, x0, 2f
  bn.broadcast w4, x0
  erase_pair w4, 0, x10
  erase_pair w4, 32, x10
  jal      x0, 4f
1:
  fresh_shares w0, w1
  fresh_shares w2, w3
2:
  store_shares w0, w1, 0, SHARE, x10
  store_shares w2, w3, 32, SHARE+32, x10
  jal      x0, 4f
3:
  slli     x10, x_k, 5
  addi     x10, x10, sideload_labels - data_start - 2 * 32   /* the first is that of k = 2 */
  jal      x1, masked_sideload_start
  mk_squeeze w0, w1, 0
  mk_squeeze w2, w3, 1
4:
  store_shares w2, w3, KEY_Z, SHARE+KEY_Z, x_dk
  jal      x1, pke_keygen
  addi     x12, x_secrets, 0
  working_rows
  jal      x1, hash_key_and_erase
  la       x5, ek_hash
  bn.st    w0, 0(x5)
  ret

/**
 * Start G(MESSAGE || h), and fill MESSAGE_BITS meanwhile. Constant time.
 *
 * @param[in] w0: h
 *
 * clobbered: x5, x10, w0 to w31, TW, SB, the masked state
 */
start_g:
  mk.init
  mk.xor.s0 w0, 1
  sec.clear all
  clear_read
  load_shares w0, w1, MESSAGE, SHARE+MESSAGE, x_secrets
  mk_absorb w0, w1, 0
  mk_pad   SHA3_PAD, 64, SHA3_512_RATE, w0, w1
  clear_write
  addi     x5, x_secrets, MESSAGE
  spread_message
  addi     x5, x_secrets, MESSAGE
  add      x5, x5, x_share
  spread_message
  ret

/**
 * (K, r) = G, with r into NOISE_SEED, and start the first PRF. Constant time.
 *
 * @param[in] x10: DMEM address for share 0 of K
 *
 * clobbered: x_nonce, w0 to w3, w28 to w31, TW, the masked state
 */
finish_g:
  mk_squeeze w0, w1, 1
  store_shares w0, w1, NOISE_SEED, SHARE+NOISE_SEED, x_secrets
  mk_squeeze w2, w3, 0
  start_first_prf
  store_shares w2, w3, 0, SHARE, x10
  ret

/**
 * ML-KEM.Encaps: Algorithms 17 and 20, after the modulus check of section 7.2.
 */
.type encaps, @function
encaps:
  li       x5, RANDOM_GIVEN
  beq      x_options, x5, 1f
  bne      x_options, x0, bad_mode
  fresh_shares w0, w1
  jal      x0, 2f
1:
  la       x10, m_s0
  load_shares w0, w1, 0, SHARE, x10
  erase_pair w2, 0, x10
2:
  store_shares w0, w1, MESSAGE, SHARE+MESSAGE, x_secrets
  jal      x1, hash_and_check_key
  jal      x1, require_reduced_key

  jal      x1, start_g
  la       x10, ss_s0
  jal      x1, finish_g
  la       x12, ct
  jal      x1, pke_encrypt
  jal      x1, erase_working_secrets
  jal      x0, succeed

/**
 * ML-KEM.Decaps: Algorithms 18 and 21, with the hash check of section 7.3. Whether the ciphertext
 * is valid is only ever held in shares.
 */
.type decaps, @function
decaps:
  li       x5, KEY_REFRESH
  and      x_refresh, x_options, x5
  xor      x_options, x_options, x_refresh
  require_key_source
  beq      x_options, x0, 2f
  li       x5, KEY_SEED
  beq      x_options, x5, 1f
  bne      x_refresh, x0, bad_mode
1:
  use_derived_key
  jal      x1, generate_key
  addi     x_refresh, x0, 0
2:
  jal      x1, start_rejection_key
  jal      x1, pke_decrypt
  sec.clear all
  clear_write
  mk_squeeze w0, w1, 0
  store_shares w0, w1, REJECTION_KEY, SHARE+REJECTION_KEY, x_secrets

  /* (K', r') = G(m' || h). The key is erased during G, and checked during the first PRF. */
  la       x5, ek_hash
  bn.ld    w0, 0(x5)
  jal      x1, start_g
  bne      x_refresh, x0, 3f
  jal      x1, erase_key
3:
  addi     x10, x_secrets, SHARED_KEY
  jal      x1, finish_g
  bne      x_options, x0, 4f
  jal      x1, check_key_hash
4:
  li       x12, DERIVED
  add      x12, x12, x_secrets
  jal      x1, pke_encrypt

  /* The shared key is K' if c' = c, else J(z || c). The waits erase the working secrets. */
decide_key:
  sec.clear all
  clear_read
  load_shares w0, w1, REJECTION_KEY, SHARE+REJECTION_KEY, x_secrets
  load_shares w2, w3, SHARED_KEY, SHARE+SHARED_KEY, x_secrets
  li       x10, DERIVED
  add      x10, x10, x_secrets
  la       x11, expected_ct
  addi     x12, x_secrets, 0
  working_rows
  srli     x14, x13, 3
  ciphertext_rows
  bn.broadcast ZERO, x0
  compare_and_erase
  again    trap_unless_equal x10, x_stream
  select_if_equal erase_job, turn_to_share_1
  la       x5, ss_s0
  store_shares w0, w1, 0, SHARE, x5
  jal      x0, succeed

/**
 * The encapsulation key check of section 7.2.
 */
.type check_public, @function
check_public:
  jal      x1, check_modulus
  jal      x1, require_reduced_key
  jal      x0, succeed

/**
 * The decapsulation key check of section 7.3.
 */
.type check_private, @function
check_private:
  jal      x1, erase_key
  jal      x1, check_key_hash
  jal      x0, succeed

/**
 * Refuse the key if the modulus check has failed.
 *
 * @param[in] FG1.C: its result
 *
 * clobbered: x5
 */
require_reduced_key:
  csrrs    x5, fg1, x0
  andi     x5, x5, FLAG_C
  bne      x5, x0, refuse_key
  ret

/**
 * Refuse the host's key, and erase it, unless `ek_hash` is H(ek).
 *
 * clobbered: x5, x6, x10 to x14, w0, w1, w16 to w21, FG0, the sponge
 */
check_key_hash:
  /* Nothing here needs erasing, so the hash's waits go to rows that are not in use. */
  la       x12, entries
  srli     x13, x_vector_bytes, 5
  jal      x1, hash_key_and_erase
  la       x5, ek_hash
  bn.ld    w1, 0(x5)
  bn.cmp   w0, w1
  csrrs    x5, fg0, x0
  andi     x5, x5, FLAG_Z
  beq      x5, x0, 1f
  ret
1:
  jal      x1, erase_key
refuse_key:
  jal      x1, erase_working_secrets
  addi     x10, x0, STATUS_BAD_KEY
  jal      x0, report

/**
 * Erase both shares of the dk_PKE and z at x_dk.
 *
 * clobbered: x5, x10, w0
 */
erase_key:
  bn.broadcast w0, x0
  erase_pair w0, KEY_Z, x_dk
  addi     x10, x_dk, 0
  srli     x5, x_vector_bytes, 5
  loop     x5
    bn.st    w0, SHARE(x10)
    bn.st    w0, 0(x10++)
  endloop
  ret

/**
 * Erase both shares of the working secrets; erase_share_1 leaves share 0 alone.
 *
 * clobbered: x10, x11, x13, w0
 */
erase_working_secrets:
  addi     x10, x_secrets, 0
  working_rows
  addi     x11, x13, 0
  jal      x1, erase_rows
erase_share_1:
  add      x10, x_secrets, x_share
  working_rows
  addi     x11, x13, 0
  jal      x0, erase_rows
