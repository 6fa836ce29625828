/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Key generation (Algorithm 6), and the check of an expanded private key, which repeats it. */

.text

/**
 * OP_KEYGEN. A sideloaded key is expanded in scratch, and only its public half comes out.
 */
.type keygen, @function
keygen:
  jal      x1, take_seed
  la       x_key, sk
  li       x5, KEY_SIDELOAD
  and      x5, x_mode, x5
  beq      x5, x0, 1f
  la       x_key, hidden_key
  jal      x1, expand_key
  addi     x10, x0, STATUS_OK
  jal      x0, finish
1:
  jal      x1, expand_key
  /* The host's buffers hold the outputs, and of w_vector only the spill was used. */
  jal      x1, spill_address
  addi     x10, x11, 0
  addi     x11, x0, SPILL_ROWS
  jal      x1, erase_rows
  jal      x1, erase_vector_and_work
  addi     x10, x0, STATUS_OK
  jal      x0, report

/**
 * The seed xi, from where the mode word says. The host's is erased; a fresh one is returned.
 *
 * @param[out] w2: xi
 *
 * clobbered: x5 to x7, x10, w0 to w2, FG0, the sponge
 */
take_seed:
  la       x7, seed
  li       x5, KEY_MASK
  and      x6, x_mode, x5
  bne      x6, x0, 1f
  bn.wsrr  w2, rnd
  bn.st    w2, 0(x7)
  ret
1:
  li       x5, KEY_SEED
  bne      x6, x5, 2f
  bn.xor   w0, w0, w0
  bn.ld    w2, 0(x7)
  bn.st    w0, 0(x7)
  ret
2:
  addi     x10, x_set, SET_LABEL
  jal      x1, sideload_start
  kc.squeeze w2, 32
  ret

/**
 * ML-DSA.KeyGen_internal, Algorithm 6: the public key to `pk`, the private key to x_key.
 *
 * The time depends on rho and on discarded candidates alone.
 *
 * @param[in] w2: xi
 *
 * clobbered: x5, x6, x10 to x12, x_rho, x_entry, x_packed, x_poly, x_out, x_aux, w0 to w31, TW,
 *            FG0, SB, the sponge
 */
expand_key:
  kc.init  shake256
  kc.absorb w2, 32
  kc.absorbx x_k, 1
  kc.absorbx x_l, 1
  kc.pad   SHAKE_PAD
  kc.squeeze w0, 32    /* rho */
  kc.squeeze w30, 32   /* rho' */
  kc.squeeze w31, 32
  kc.squeeze w1, 32    /* K */
  public   w0, "rho is part of the public key"
  bn.st    w0, 0(x_key)
  bn.st    w1, SK_K(x_key)

  addi     x10, x_key, SK_S1
  jal      x1, expand_s
  addi     x_aux, x10, 0
  jal      x1, compute_t
  addi     x12, x_key, SK_TR
  jal      x0, hash_public_key

/**
 * Where compute_t lets matrix_row spill: just past the place of a hidden key.
 *
 * @param[out] x11: the DMEM address
 *
 * clobbered: x5, x11
 */
spill_address:
  lw       x11, SET_SK_ROWS(x_set)
  slli     x11, x11, 5
  la       x5, hidden_key
  add      x11, x11, x5
  ret

/**
 * t = A s1 + s2, from the private key at x_key. Writes all of `pk`, and t0.
 *
 * The time depends on rho alone.
 *
 * @param[in] x_aux: DMEM address for t0
 *
 * clobbered: x5, x6, x10, x11, x_rho, x_entry, x_packed, x_poly, x_out, x_aux, w0 to w31, TW, FG0,
 *            SB, the sponge
 */
compute_t:
  la       x_rho, pk
  bn.ld    w0, 0(x_key)
  addi     x_packed, x_key, SK_S1
  bn.st    w0, 0(x_rho)

  la       x_poly, vector_hat
  loop     x_l
    addi     x10, x_packed, 0
    jal      x1, unpack_s
    addi     x_packed, x10, 0
    append_to_vector
  endloop

  jal      x1, matrix_start
  jal      x1, spill_address
  addi     x_poly, x11, 0
  addi     x_out, x_rho, PK_T1
  loop     x_k
    addi     x10, x_packed, 0
    jal      x1, unpack_s
    addi     x_packed, x10, 0
    la       x10, work
    jal      x1, poly_store

    addi     x11, x_poly, 0
    jal      x1, matrix_row
    jal      x1, poly_intt
    la       x10, work
    jal      x1, poly_add

    addi     x10, x_out, 0
    addi     x11, x_aux, 0
    jal      x1, pack_t
    addi     x_out, x10, 0
    addi     x_aux, x11, 0
  endloop
  public_dmem 0, x_rho, MAX_PK_BYTES, "this is the public key"
  ret

/**
 * OP_CHECK_PRIVATE: s1 and s2 lie in [-eta, eta], and t0 and tr follow from them and rho.
 *
 * Only the verdict on the whole key steers a branch.
 */
.type check_private, @function
check_private:
  .equ w_difference, w2
  .equ x_faults, x_ok

  la       x_key, sk
  addi     x_faults, x0, 0
  addi     x_packed, x_key, SK_S1
  add      x_count, x_l, x_k
  loop     x_count
    addi     x10, x_packed, 0
    jal      x1, unpack_s
    addi     x_packed, x10, 0
    lw       x10, SET_ETA(x_set)
    addi     x10, x10, 1
    jal      x1, poly_norm_reaches
    or       x_faults, x_faults, x10
  endloop

  /* The recomputed tr and t0 stand side by side. */
  la       x_aux, hidden_key+64
  jal      x1, compute_t
  la       x12, hidden_key
  jal      x1, hash_public_key

  bn.xor   w_difference, w_difference, w_difference
  addi     x10, x_key, SK_TR
  addi     x11, x0, 2
  jal      x1, compare_rows
  addi     x10, x_packed, 0
  loop     x_k
    addi     x11, x0, T0_ROWS
    jal      x1, compare_rows
    nop
  endloop
  csrrs    x5, fg0, x0
  andi     x5, x5, FLAG_Z
  xori     x5, x5, FLAG_Z
  or       x_faults, x_faults, x5

  la       x10, pk
  lw       x11, SET_PK_BYTES(x_set)
  srli     x11, x11, 5
  jal      x1, erase_rows
  addi     x10, x0, STATUS_BAD_KEY
  public   x_faults, "the verdict of a key check"
  bne      x_faults, x0, finish
  addi     x10, x0, STATUS_OK
  jal      x0, finish

/**
 * Collect the bits in which two strings of rows differ. Constant time.
 *
 * @param[in,out]      x10, x12: their DMEM addresses; left just past them
 * @param[in]               x11: number of rows
 * @param[in,out]  w_difference: gains the differing bits; FG0.Z says whether it is still 0
 *
 * clobbered: x10, x12, w0 to w2, FG0
 */
compare_rows:
  loop     x11
    bn.ld    w0, 0(x10++)
    bn.ld    w1, 0(x12++)
    bn.xor   w0, w0, w1
    bn.or    w_difference, w_difference, w0
  endloop
  ret
