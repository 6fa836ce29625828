/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The operations: the algorithms of sections 6 and 7, with their key checks. Each erases the
   secrets that it used, and ends the run. */

/* Take the decapsulation key at x_dk as the one in use. */
.macro locate_key
  add      x_ek, x_dk, x_vector_bytes
  add      x_rho, x_ek, x_vector_bytes
.endm

/* x12, x13 = the address and the number of the rows of `secrets` that this parameter set uses. */
.macro working_secrets
  addi     x12, x_secrets, 0
  slli     x13, x_k, 5
  addi     x13, x13, FACTOR / 32
.endm

/* x12, x13 = the address and the number of the rows of dk_PKE. */
.macro private_vector
  addi     x12, x_dk, 0
  srli     x13, x_vector_bytes, 5
.endm

/* Erase the x13 rows at x12. Leaves zero in w0. */
.macro erase_range
  addi     x10, x12, 0
  addi     x11, x13, 0
  jal      x1, erase_rows
.endm

/* Refuse the mode unless x_options is KEY_DEFAULT, KEY_SEED or KEY_SIDELOAD. */
.macro require_key_source
  li       x5, KEY_MASK
  bgeu     x_options, x5, bad_mode
.endm

.text

/**
 * ML-KEM.KeyGen: Algorithms 16 and 19.
 */
.type keygen, @function
keygen:
  require_key_source
  li       x5, KEY_SIDELOAD
  beq      x_options, x5, keygen_public
  jal      x1, generate_key
  working_secrets
  jal      x1, hash_key_and_erase
  bn.st    w0, RHO_TO_HASH(x_rho)
  jal      x0, succeed

/* The host gets only the encapsulation key of a sideloaded seed. */
keygen_public:
  la       x_dk, derived_dk
  jal      x1, generate_key
  working_secrets
  erase_range
  private_vector
  erase_range
  bn.st    w0, RHO_TO_Z(x_rho)
  jal      x0, succeed

/**
 * Make the key at x_dk, all but its H(ek), from the seed that x_options selects, and take it as
 * the one in use. Erases the host's `seed` if that is an input, and fills it if RND is the source.
 *
 * clobbered: x5, x10, x_stream, x_stream_copy, x_ek to x_twisted, w0 to w31, FG0, TW, SB,
 *            the sponge
 */
generate_key:
  locate_key
  la       x10, seed
  li       x5, KEY_SEED
  bne      x_options, x5, 1f
  bn.ld    w0, 0(x10)
  bn.ld    w1, 32(x10)
  bn.broadcast w2, x0
  bn.st    w2, 0(x10)
  bn.st    w2, 32(x10)
expand_seed:
  bn.st    w1, RHO_TO_Z(x_rho)
  jal      x0, pke_keygen

1:
  bne      x_options, x0, 2f
  bn.wsrr  w0, rnd
  bn.wsrr  w1, rnd
  bn.st    w0, 0(x10)
  bn.st    w1, 32(x10)
  jal      x0, expand_seed

2:
  slli     x10, x_k, 5
  add      x10, x10, x_tables
  addi     x10, x10, sideload_labels - tables - 2 * 32   /* the first is that of k = 2 */
  jal      x1, sideload_start
  kc.squeeze w0, 32
  kc.squeeze w1, 32
  jal      x0, expand_seed

/**
 * (K, r) = G(MESSAGE || h), with r into NOISE_SEED. Constant time.
 *
 * @param[in]  w0: h
 * @param[in] x10: DMEM address for K
 *
 * clobbered: w0, w1, the sponge
 */
derive_key_and_randomness:
  bn.ld    w1, MESSAGE(x_secrets)
  kc.init  sha3_512
  kc.absorb w1, 32
  kc.absorb w0, 32
  kc.pad   SHA3_PAD
  kc.squeeze w1, 32
  kc.squeeze w0, 32
  bn.st    w1, 0(x10)
  bn.st    w0, NOISE_SEED(x_secrets)
  ret

/**
 * ML-KEM.Encaps: Algorithms 17 and 20, after the modulus check of section 7.2.
 */
.type encaps, @function
encaps:
  bn.broadcast w1, x0
  li       x5, RANDOM_GIVEN
  beq      x_options, x5, 1f
  bne      x_options, x0, bad_mode
  bn.wsrr  w0, rnd
  jal      x0, 2f
1:
  la       x5, m
  bn.ld    w0, 0(x5)
  bn.st    w1, 0(x5)
2:
  la       x_ek, ek
  add      x_rho, x_ek, x_vector_bytes
  bn.st    w0, MESSAGE(x_secrets)

  jal      x1, hash_and_check_key
  jal      x1, require_reduced_key

  la       x10, ss
  jal      x1, derive_key_and_randomness
  la       x_stream, ct
  jal      x1, pke_encrypt
  working_secrets
  erase_range
  jal      x0, succeed

/**
 * ML-KEM.Decaps: Algorithms 18 and 21, with the hash check of section 7.3 if the host gives an
 * expanded key. No branch or address depends on whether the ciphertext is valid.
 */
.type decaps, @function
decaps:
  require_key_source
  locate_key
  beq      x_options, x0, 1f
  la       x_dk, derived_dk
  jal      x1, generate_key
1:
  jal      x1, pke_decrypt

  /* h = H(ek). A key made here has no stored hash to check. */
  private_vector
  jal      x1, hash_key_and_erase
  bne      x_options, x0, 2f
  jal      x1, require_key_hash
2:
  addi     x10, x_secrets, SHARED_KEY
  jal      x1, derive_key_and_randomness
  la       x_stream, reencrypted_ct
  jal      x1, pke_encrypt

  /* FG1.Z = (c = c'), and erase c'. Without any other step of the loop, the rows seem to differ. */
decide_key:
  la       x10, ct
  la       x12, reencrypted_ct
  sub      x11, x_stream, x12
  srli     x5, x11, 5
  bn.broadcast ZERO, x0
  bn.broadcast w2, x0
  loop     x5
    bn.ld    w0, 0(x10++)
    bn.ld    w1, 0(x12)
    bn.st    ZERO, 0(x12++)
    bn.xor   w0, w0, w1
    twice    bn.or w2, w2, w0, FG1
  endloop
  again    trap_unless_equal x12, x_stream

  /* The shared key is K' if they are equal, else J(z || c). Nothing that comes from m' may be left
     where it could take the place of z or of J. */
  again    bn.broadcast w0, x0
  twice    bn.ld HEAD, RHO_TO_Z(x_rho)
  bn.st    ZERO, RHO_TO_Z(x_rho)
  bn.ld    w2, SHARED_KEY(x_secrets)
  working_secrets
  jal      x1, hash_ciphertext_and_erase
  la       x5, ss
  bn.sel   w0, w2, w0, FG1.Z
  bn.st    w0, 0(x5)
  jal      x0, succeed

/**
 * The encapsulation key check of section 7.2.
 */
.type check_public, @function
check_public:
  la       x_ek, ek
  jal      x1, check_modulus
  jal      x1, require_reduced_key
  jal      x0, succeed

/**
 * The decapsulation key check of section 7.3.
 */
.type check_private, @function
check_private:
  locate_key
  private_vector
  jal      x1, hash_key_and_erase
  bn.st    ZERO, RHO_TO_Z(x_rho)
  jal      x1, require_key_hash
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
  /* The verdict depends on the key's public part alone. */
  bne      x5, x0, refuse_key
  ret

/**
 * Refuse the key in use, and erase its z, unless it holds the right hash.
 *
 * @param[in]  w0: H(ek)
 * @param[in] ZERO: zero
 *
 * clobbered: x5, w1, FG0
 */
require_key_hash:
  bn.ld    w1, RHO_TO_HASH(x_rho)
  bn.cmp   w0, w1
  csrrs    x5, fg0, x0
  andi     x5, x5, FLAG_Z
  /* The verdict depends on the key's public part alone. */
  beq      x5, x0, 1f
  ret
1:
  bn.st    ZERO, RHO_TO_Z(x_rho)
refuse_key:
  working_secrets
  erase_range
  addi     x10, x0, STATUS_BAD_KEY
  jal      x0, report
