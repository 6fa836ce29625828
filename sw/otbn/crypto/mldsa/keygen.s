/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Key generation: ML-DSA.KeyGen_internal, Algorithm 6. */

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
  bn.broadcast w0, x0
  bn.ld    w2, 0(x7)
  bn.st    w0, 0(x7)
  ret
2:
  addi     x10, x_set, SET_LABEL
  jal      x1, sideload_start
  kc.squeeze w2, 32
  ret

/**
 * Make the public key in `pk` and the private key at x_key. Leaves no other secret in DMEM.
 *
 * The time depends on rho and on discarded candidates alone.
 *
 * @param[in] w2: xi
 *
 * clobbered: x5, x6, x10 to x13, x_rho, x_entry, x_packed, x_poly, x_out, x_aux, w0 to w31, TW,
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

  addi     x_aux, x_key, SK_S1
  jal      x1, expand_s
  jal      x1, compute_t
  public_dmem 0, x_rho, MAX_PK_BYTES, "this is the public key"
  jal      x1, hash_public_key
  store_hash SK_TR, x_key
  ret

/**
 * t = A s1 + s2, from the private key at x_key. Writes all of `pk`, and t0.
 *
 * The time depends on rho alone.
 *
 * @param[in,out] x_aux: DMEM address for t0; left just past it
 * @param[out] x_packed: the address of the key's own t0
 * @param[out] x12, x13: the address and the number of the rows of scratch that it leaves secrets in
 *
 * clobbered: x5, x6, x10, x12, x13, x_rho, x_entry, x_packed, x_poly, x_out, x_aux, w0 to w31, TW,
 *            FG0, SB, the sponge
 */
compute_t:
  la       x_rho, pk
  bn.ld    w0, 0(x_key)
  addi     x_packed, x_key, SK_S1
  bn.st    w0, 0(x_rho)

  addi     x_poly, x_vector, 0
  loop     x_l
    jal      x1, unpack_s
    append_to_vector
  endloop

  /* x_poly has reached `work`, and stays there for the spill. */
  jal      x1, matrix_start
  addi     x_out, x_rho, PK_T1
  loop     x_k
    jal      x1, matrix_row
    jal      x1, poly_intt
    jal      x1, add_s2
    jal      x1, pack_t
    nop
  endloop

  addi     x12, x_vector, 0
  slli     x13, x_l, 5
  addi     x13, x13, SPILL_ROWS
  ret
