/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The message representative mu, for each of the four forms of a message. */

.text

/**
 * mu = H(tr || M', 64), with M' as Algorithms 2 and 4 format it; or the host's own mu.
 *
 * Pauses if the message has more than one chunk. A bad length or an abort ends the run.
 *
 * @param[in] w0, w1: tr; not used for an external mu
 *
 * clobbered: x5 to x7, x10 to x13, w0, w1, the sponge
 */
compute_mu:
  .equ x_form, x13
  li       x5, MSG_MASK
  and      x_form, x_mode, x5
  beq      x_form, x5, .Lexternal_mu

  kc.init  shake256
  kc.absorb w0, 32
  kc.absorb w1, 32
  li       x5, MSG_INTERNAL
  beq      x_form, x5, .Lmessage

  /* 0 for a message or 1 for a digest, the context's length, the context. */
  la       x5, ctx_len
  lw       x11, 0(x5)
  srli     x5, x11, 8
  addi     x10, x0, STATUS_BAD_CONTEXT
  bne      x5, x0, finish
  slli     x5, x11, 8
  beq      x_form, x0, 1f
  ori      x5, x5, 1
1:
  kc.absorbx x5, 2
  la       x10, ctx
  jal      x1, absorb_bytes
  beq      x_form, x0, .Lmessage

  /* The hash function's OID. Its digest follows as the message. */
  la       x5, oid_prefix
  bn.ld    w0, 0(x5)
  srli     x7, x_mode, HASH_SHIFT
  kc.absorb w0, OID_PREFIX_BYTES
  kc.absorbx x7, 1
  slli     x7, x7, 2
  add      x5, x5, x7
  lw       x11, digest_lengths-oid_prefix-4(x5)
  jal      x1, require_length

.Lmessage:
  jal      x1, absorb_message
  addi     x5, x0, STATUS_OK
  bne      x10, x5, finish
  la       x12, mu
  finish_hash
  store_hash 0, x12
  ret

.Lexternal_mu:
  addi     x11, x0, 64
  jal      x1, require_length
  la       x10, msg
  addi     x11, x0, 2
  la       x12, mu
  jal      x0, copy_rows

/**
 * End the run unless the message is one chunk of the given length.
 *
 * @param[in] x11: the length in bytes
 *
 * clobbered: x5, x6, x10
 */
require_length:
  read_next 1f
  addi     x10, x0, STATUS_BAD_LENGTH
  bne      x6, x0, 1f
  la       x5, msg_len
  lw       x5, 0(x5)
  bne      x5, x11, 1f
  ret
1:
  jal      x0, finish
