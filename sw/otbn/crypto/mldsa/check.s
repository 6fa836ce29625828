/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The check of an expanded private key, which repeats most of key generation. */

.text

/**
 * OP_CHECK_PRIVATE: s1 and s2 lie in [-eta, eta], and t0 and tr follow from them and rho.
 *
 * Only the verdict on the whole key steers a branch. A good key leaves its public key in `pk`. That
 * of a damaged one is nobody's public key, so it counts as a secret and is erased.
 */
.type check_private, @function
check_private:
  la       x_key, sk
  addi     x_faults, x0, 0
  addi     x_packed, x_key, SK_S1
  add      x5, x_l, x_k
  loop     x5
    jal      x1, unpack_s
    lw       x10, SET_ETA(x_set)
    addi     x10, x10, 1
    jal      x1, poly_norm_reaches
    or       x_faults, x_faults, x10
  endloop

  /* The recomputed tr and t0 stand side by side. */
  la       x_aux, hidden_key+64
  jal      x1, compute_t
  jal      x1, hash_public_key
  la       x12, hidden_key
  store_hash 0, x12

  bn.broadcast w2, x0
  addi     x10, x_key, SK_TR
  addi     x11, x0, 2
  jal      x1, compare_rows
  addi     x10, x_packed, 0
  sub      x11, x_aux, x12
  srli     x11, x11, 5
  jal      x1, compare_rows
  csrrs    x5, fg0, x0
  andi     x5, x5, FLAG_Z
  xori     x5, x5, FLAG_Z
  or       x_faults, x_faults, x5

  /* Only whether there is a fault becomes public, not which check found it. */
  sub      x_faults, x0, x_faults
  srli     x_faults, x_faults, 31
  public   x_faults, "the verdict of a key check"
  bne      x_faults, x0, 1f
  public_dmem 0, x_rho, MAX_PK_BYTES, "this is the public key"
  addi     x10, x0, STATUS_OK
  jal      x0, finish
1:
  jal      x1, erase_public_key
  addi     x10, x0, STATUS_BAD_KEY
  jal      x0, finish
