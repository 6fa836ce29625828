/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Verification: ML-DSA.Verify_internal, Algorithm 8. Everything here is public. */

.text

/**
 * OP_VERIFY.
 */
.type verify, @function
verify:
  /* The host streams its whole message, whatever the signature. tr waits in mu's place. */
  la       x12, mu
  li       x5, MSG_MU
  and      x6, x_mode, x5
  beq      x6, x5, 1f
  jal      x1, hash_public_key
1:
  addi     x10, x12, 0
  jal      x1, compute_mu

  la       x10, sig
  la       x15, scale_verify_challenge
  jal      x1, make_challenge

  /* vector_hat = NTT(z), over 256. */
  la       x_packed, sig
  lw       x5, SET_C_BYTES(x_set)
  add      x_packed, x_packed, x5
  la       x_poly, vector_hat
  addi     x_count, x0, 0
  loop     x_l
    addi     x10, x_packed, 0
    jal      x1, unpack_z
    addi     x_packed, x10, 0
    lw       x10, SET_Z_BOUND(x_set)
    jal      x1, poly_norm_reaches
    or       x_count, x_count, x10
    append_to_vector
  endloop
  bne      x_count, x0, bad_signature

  la       x_rho, pk
  jal      x1, matrix_start
  addi     x10, x_packed, 0
  jal      x1, unpack_hints

  /* w1' = UseHint(h, A z - c t1 2^d), a row at a time. */
  addi     x_packed, x_rho, PK_T1
  la       x_out, work
  loop     x_k
    jal      x1, next_hints
    addi     x10, x_packed, 0
    jal      x1, unpack_t1
    addi     x_packed, x10, 0
    jal      x1, poly_ntt
    la       x10, challenge
    jal      x1, poly_multiply
    la       x11, w_vector
    jal      x1, matrix_row_add
    jal      x1, poly_intt
    jal      x1, use_hints
    addi     x10, x_out, 0
    jal      x1, pack_w1
    addi     x_out, x10, 0
  endloop
  jal      x1, check_hint_padding
  jal      x1, hash_commitment

  /* c-tilde has one row, one and a half, or two. The host compares it a second time. */
  la       x10, sig
  la       x11, c_tilde
  bn.ld    w0, 0(x10)
  bn.ld    w1, 0(x11)
  bn.ld    w2, 32(x10)
  bn.ld    w3, 32(x11)
  bn.xor   w0, w0, w1
  bne      x_set_44, x0, 3f
  bn.xor   w2, w2, w3
  beq      x_eta_4, x0, 2f
  bn.lshi  w2, w2, w2 << 128
2:
  bn.or    w0, w0, w2
3:
  csrrs    x5, fg0, x0
  andi     x5, x5, FLAG_Z
  beq      x5, x0, bad_signature
  /* STATUS_OK is made from the flag and the norm check, so no one skipped branch gives it. */
  xori     x10, x5, STATUS_OK^FLAG_Z
  xor      x10, x10, x_count
  jal      x0, report

bad_signature:
  addi     x10, x0, STATUS_BAD_SIGNATURE
  jal      x0, report
