/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Verification: ML-DSA.Verify_internal, Algorithm 8. Its inputs may steer its time, but they
   and all that follows from them are erased at the end, as section 3.6.3 asks. */

.text

/**
 * OP_VERIFY.
 */
.type verify, @function
verify:
  /* Clear hint_polys, while the key is hashed unless mu is given. */
  la       x12, hint_polys
  slli     x13, x_k, 5
  li       x5, MSG_MU
  and      x6, x_mode, x5
  bne      x6, x5, 1f
  addi     x10, x12, 0
  addi     x11, x13, 0
  jal      x1, erase_rows
  jal      x0, 2f
1:
  jal      x1, hash_public_key
2:
  /* The host streams its whole message, whatever the signature. */
  jal      x1, compute_mu

  la       x10, sig
  la       x15, scale_verify_challenge
  jal      x1, make_challenge

  /* The vector = NTT(z), over 256. */
  la       x_packed, sig
  lw       x5, SET_C_BYTES(x_set)
  add      x_packed, x_packed, x5
  addi     x_poly, x_vector, 0
  addi     x_faults, x0, 0
  loop     x_l
    jal      x1, unpack_z
    lw       x10, SET_Z_BOUND(x_set)
    jal      x1, poly_norm_reaches
    or       x_faults, x_faults, x10
    append_to_vector
  endloop
  bne      x_faults, x0, bad_signature
  jal      x1, unpack_hints

  /* w1' = UseHint(h, A z - c t1 2^d), a row at a time. */
  la       x_rho, pk
  addi     x_packed, x_rho, PK_T1
  la       x_aux, hint_polys
  la       x_out, work
  la       x_poly, verify_spill
  jal      x1, matrix_start
  loop     x_k
    jal      x1, unpack_t1
    jal      x1, poly_ntt
    jal      x1, multiply_by_challenge
    jal      x1, matrix_row_add
    jal      x1, poly_intt
    jal      x1, use_hints
    jal      x1, pack_w1
    nop
  endloop
  jal      x1, hash_commitment

  /* c-tilde has one row, one and a half, or two. The host compares it a second time. */
  la       x11, sig
  bn.ld    w0, 0(x10)
  bn.ld    w1, 0(x11)
  bn.ld    w2, 32(x10)
  bn.ld    w3, 32(x11)
  bn.xor   w0, w0, w1
  bne      x_set_44, x0, 4f
  bn.xor   w2, w2, w3
  beq      x_eta_4, x0, 3f
  bn.lshi  w2, w2, w2 << 128
3:
  bn.or    w0, w0, w2
4:
  csrrs    x5, fg0, x0
  andi     x5, x5, FLAG_Z
  beq      x5, x0, bad_signature
  /* STATUS_OK is made from the flag and the norm check, so no one skipped branch gives it. */
  xori     x10, x5, STATUS_OK^FLAG_Z
  xor      x10, x10, x_faults
  jal      x0, finish

bad_signature:
  addi     x10, x0, STATUS_BAD_SIGNATURE
  jal      x0, finish

/**
 * The part of `finish` that is particular to verification. Only a valid signature leaves `c_tilde`.
 *
 * @param[in] x12: the status
 */
.type finish_verify, @function
finish_verify:
  jal      x1, erase_public_key
  addi     x11, x_k, 0
  addi     x5, x0, STATUS_OK
  beq      x12, x5, finish_polynomials
  /* With zeros here, a signature that begins with zeros would pass the host's comparison. */
  la       x10, c_tilde
  bn.wsrr  w0, urnd
  bn.st    w0, 0(x10)
  bn.st    w0, 32(x10)
  jal      x0, finish_polynomials
