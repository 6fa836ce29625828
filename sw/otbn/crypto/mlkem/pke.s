/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The component scheme K-PKE: FIPS 203 section 5. Each routine leaves secrets in `secrets`. */

.text

/**
 * K-PKE.KeyGen: Algorithm 13. Writes dk_PKE || ek at x_dk, and ek again to the host's `ek`.
 *
 * Constant time, but for the sampling of the matrix.
 *
 * @param[in] w0: d
 *
 * clobbered: x5, x_stream, x_stream_copy, x_nonce to x_twisted, w0 to w31, TW, SB, the sponge
 */
.type pke_keygen, @function
pke_keygen:
  /* (rho, sigma) = G(d || k) */
  kc.init  sha3_512
  kc.absorb w0, 32
  kc.absorbx x_k, 1
  kc.pad   SHA3_PAD
  la       x_stream_copy, ek
  add      x5, x_stream_copy, x_vector_bytes
  addi     x_stream, x_dk, 0
  addi     x_nonce, x0, 0
  addi     x_row, x0, 0
  addi     x_column_step, x0, 1
  rewind_factor
  kc.squeeze w1, 32
  kc.squeeze w0, 32
  public   w1, "rho is part of the encapsulation key"
  bn.st    w1, 0(x_rho)
  bn.st    w0, NOISE_SEED(x_secrets)

  /* factor = NTT(s); dk_PKE = ByteEncode_12(factor) */
  start_prf
  bn.st    w1, 0(x5)
  addi     x_nonce, x_nonce, 1
  loop     x_k
    jal      x1, append_noise
    encode_12 x_stream
    addi     x_nonce, x_nonce, 1
  endloop

  /* t[i] = NTT(e[i]) + A[i] o factor, where A[i, j] comes from rho || j || i */
  loop     x_k
    sample_eta1
    start_matrix_row
    ntt
    jal      x1, add_matrix_row
    start_prf
    encode_12 x_stream
    encode_12 x_stream_copy
    public_dmem -POLY_BYTES, x_stream, POLY_BYTES, "t is part of the encapsulation key"
    public_dmem -POLY_BYTES, x_stream_copy, POLY_BYTES, "and so is its copy"
    addi     x_nonce, x_nonce, 1
    addi     x_row, x_row, 1 << 8
  endloop
  ret

/**
 * K-PKE.Encrypt: Algorithm 14, of MESSAGE under the key at x_ek, with r in NOISE_SEED.
 *
 * Constant time, but for the sampling of the matrix.
 *
 * @param[in,out] x_stream: DMEM address for the ciphertext; left just past it
 *
 * clobbered: x5, x10, x_stream, x_nonce to x_twisted, w0 to w31, TW, SB, the sponge
 */
pke_encrypt:
  /* factor = NTT(y) */
  addi     x_nonce, x0, 0
  start_prf
  addi     x_nonce, x_nonce, 1
  addi     x_row, x0, 0
  addi     x_column_step, x0, 1 << 8
  rewind_factor
  loop     x_k
    jal      x1, append_noise
    addi     x_nonce, x_nonce, 1
  endloop

  /* u[i] = NTT^-1(A^T[i] o factor) + e1[i], where A^T[i, j] comes from rho || i || j */
  addi     x_nonce, x_k, 0
  loop     x_k
    start_matrix_row
    jal      x1, matrix_row
    start_prf
    jal      x1, inverse_ntt
    jal      x1, scale_and_add_noise
    jal      x1, encode_u
    addi     x_nonce, x_nonce, 1
    addi     x_row, x_row, 1
  endloop

  /* v = NTT^-1(t o factor) + e2 + mu */
  start_prf
  addi     x10, x_ek, 0
  jal      x1, inner_product
  jal      x1, inverse_ntt
  jal      x1, scale_and_add_noise
  jal      x1, add_message
  jal      x0, encode_v

/**
 * K-PKE.Decrypt: Algorithm 15, of the host's `ct` with the key at x_dk, into MESSAGE.
 *
 * Constant time.
 *
 * clobbered: x5, x10, x_stream, x_plain, x_twisted, w0 to w31, TW, SB
 */
pke_decrypt:
  /* factor = NTT(u') */
  la       x_stream, ct
  rewind_factor
  loop     x_k
    jal      x1, decode_u
    jal      x1, append_ntt
    addi     x10, x_dk, 0   /* for inner_product; a loop cannot end in a call */
  endloop

  /* w = v' - NTT^-1(s o factor) */
  jal      x1, inner_product
  jal      x1, inverse_ntt
  jal      x1, decode_v
  bn.ldt   (minus_scale-tables)(x_tables)
  jal      x1, add_scaled
  jal      x0, encode_message
