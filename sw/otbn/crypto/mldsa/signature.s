/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The encoding of a signature. */

.text

/**
 * sigEncode, Algorithm 26: c-tilde, z and the hints, as one stream. They are public by now.
 *
 * clobbered: x5 to x7, x10 to x14, x_out, w0 to w2, TW, SB
 */
encode_signature:
  la       x10, c_tilde
  addi     x11, x0, 2
  la       x_out, sig
  addi     x12, x_out, 0
  jal      x1, copy_rows
  lw       x5, SET_C_BYTES(x_set)
  add      x_out, x_out, x5
  resume_stream x_out
  jal      x1, pack_z
  jal      x0, pack_hints
