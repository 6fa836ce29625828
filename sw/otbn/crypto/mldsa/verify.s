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
  /* Clear the last 16 k rows of scratch, and so hint_poly: while the key is hashed, unless mu is
     given. */
  la       x_hint_poly, hint_poly
  slli     x13, x_k, 4
  slli     x5, x13, 5
  sub      x12, x_hint_poly, x5
  addi     x12, x12, POLY_BYTES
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
decide_norm:
    loopi    CHECKS
      lw       x10, SET_Z_BOUND(x_set)
      jal      x1, poly_norm_reaches
      or       x_faults, x_faults, x10
    endloop
decided_norm:
    append_to_vector
  endloop

  la       x_poly, verify_spill
decide_list:
  list_hints
decided_list:

  /* w1' = UseHint(h, A z - c t1 2^d), a row at a time. */
  la       x_rho, pk
  addi     x_packed, x_rho, PK_T1
  addi     x_out, x_index, verify_w1 - verify_list
  jal      x1, matrix_start
  loop     x_k
    unpack_t1
    jal      x1, poly_ntt
    jal      x1, multiply_by_challenge
    jal      x1, matrix_row_add
    jal      x1, poly_intt
decide_indices:
    set_hints
decided_indices:
    addi     x10, x_hint_poly, 0
    jal      x1, use_hints
    bn.broadcast w0, x0
    loopi    POLY_ROWS-1
      bn.st    w0, -POLY_BYTES(x10++)
    endloop
    bn.st    w0, -POLY_BYTES(x10)
  endloop
  again    require_all_counts

  /* c_tilde = H(mu || w1Encode(w1'), 64), while the vector is erased. */
  la       x14, mu
  bn.ld    w0, 0(x14)
  bn.ld    w1, 32(x14)
  addi     x10, x_poly, verify_mu - verify_spill
  store_hash 0, x10
  sub      x11, x_out, x10
  addi     x12, x_vector, 0
  slli     x13, x_l, 5
  srli     x5, x11, 9   /* 26 rows are one group and more, and 34 are two */
  jal      x1, hash_and_erase
  store_hash c_tilde-mu, x14

decide_signature:
  loopi    CHECKS
    /* c-tilde has one row, one and a half, or two. The host compares it once more. */
    la       x11, sig
    bn.ld    w0, c_tilde-mu(x14)
    bn.ld    w1, 0(x11)
    bn.ld    w2, c_tilde+32-mu(x14)
    bn.ld    w3, 32(x11)
    bn.xor   w0, w0, w1
    bne      x_set_44, x0, 4f
    bn.xor   w2, w2, w3
    beq      x_eta_4, x0, 3f
    bn.lshi  w2, w2, w2 << 128
3:
    bn.or    w0, w0, w2
4:
    gather_padding
    csrrs    x5, fg0, x0
    andi     x5, x5, FLAG_Z
    xori     x5, x5, FLAG_Z
    or       x_faults, x_faults, x5
    andi     x5, x_gaps, -POLY_BYTES
    or       x_faults, x_faults, x5
  endloop
  bne      x_faults, x0, bad_signature
  /* STATUS_OK is made from x_faults, so skipping that branch does not give it. */
  xori     x10, x_faults, STATUS_OK
  jal      x0, finish

bad_counts:
  addi     x10, x_vector, 0
  slli     x11, x_l, 5
  jal      x1, erase_rows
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
  addi     x5, x0, STATUS_OK
  beq      x12, x5, finish_message
  /* With zeros here, a signature that begins with zeros would pass the host's comparison. */
  la       x10, c_tilde
  bn.wsrr  w0, urnd
  bn.st    w0, 0(x10)
  bn.st    w0, 32(x10)
  jal      x0, finish_message
