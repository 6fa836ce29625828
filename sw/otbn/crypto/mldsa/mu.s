/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The message representative mu, for each of the four forms of a message. */

/* Squeeze 64 bytes of the sponge, once padded, to the DMEM address in a GPR. Changes w0, w1. */
.macro finish_hash address
  kc.pad   SHAKE_PAD
  kc.squeeze w0, 32
  kc.squeeze w1, 32
  bn.st    w0, 0(\address)
  bn.st    w1, 32(\address)
.endm

.text

/**
 * tr = H(pk, 64).
 *
 * @param[in] x12: DMEM address for tr
 *
 * clobbered: x5, x10, x11, w0, w1, the sponge
 */
hash_public_key:
  kc.init  shake256
  la       x10, pk
  lw       x11, SET_PK_BYTES(x_set)
  jal      x1, absorb_bytes
  finish_hash x12
  ret

/**
 * mu = H(tr || M', 64), with M' as Algorithms 2 and 4 format it; or the host's own mu.
 *
 * Pauses if the message has more than one chunk. A bad length ends the run.
 *
 * @param[in] x10: DMEM address of tr; not read for an external mu
 *
 * clobbered: x5 to x7, x10 to x13, w0, w1, the sponge
 */
compute_mu:
  .equ x_form, x13
  li       x5, MSG_MASK
  and      x_form, x_mode, x5
  beq      x_form, x5, .Lexternal_mu

  kc.init  shake256
  bn.ld    w0, 0(x10)
  bn.ld    w1, 32(x10)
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

  /* The DER form of the OID 2.16.840.1.101.3.4.2.x. */
  srli     x7, x_mode, HASH_SHIFT
  addi     x5, x7, -1
  addi     x6, x0, PREHASH_FUNCTIONS
  bgeu     x5, x6, bad_mode
  li       x6, 0x86600906
  kc.absorbx x6, 4
  li       x6, 0x03650148
  kc.absorbx x6, 4
  addi     x6, x0, 0x0204
  kc.absorbx x6, 2
  kc.absorbx x7, 1
  slli     x5, x5, 2
  la       x6, digest_lengths
  add      x5, x5, x6
  lw       x11, 0(x5)
  jal      x1, require_length

.Lmessage:
  jal      x1, absorb_message
  addi     x5, x0, STATUS_OK
  bne      x10, x5, finish
  la       x12, mu
  finish_hash x12
  ret

.Lexternal_mu:
  addi     x11, x0, 64
  jal      x1, require_length
  la       x10, msg
  addi     x11, x0, 2
  la       x12, mu
  jal      x0, copy_rows

/**
 * End the run with STATUS_BAD_LENGTH unless the message is one chunk of the given length.
 *
 * @param[in] x11: the length in bytes
 *
 * clobbered: x5, x10
 */
require_length:
  addi     x10, x0, STATUS_BAD_LENGTH
  la       x5, msg_len
  lw       x5, 0(x5)
  bne      x5, x11, finish
  la       x5, msg_next
  lw       x5, 0(x5)
  bne      x5, x0, finish
  ret

/**
 * c_tilde = H(mu || w1Encode(w1)), 64 bytes of it, with the encoding in `work`. Constant time.
 *
 * clobbered: x5, x10, x11, w0, w1, the sponge
 */
hash_commitment:
  kc.init  shake256
  la       x10, mu
  bn.ld    w0, 0(x10)
  bn.ld    w1, 32(x10)
  kc.absorb w0, 32
  kc.absorb w1, 32
  la       x10, work
  lw       x11, SET_W1_BYTES(x_set)
  jal      x1, absorb_bytes
  la       x10, c_tilde
  finish_hash x10
  ret
