/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* What FIPS 204 and FIPS 205 both put before a message to form M'. Needs message.s, and the
   application's `ctx`, `ctx_len` and `finish`. */

/* Absorb the prefix for the message form in the GPR `form`; the mode word x_mode names a pre-hash
   function. A context or a digest of the wrong length ends the run.
   Changes x5 to x7, x10, x11, w0 and w1. */
.macro absorb_prefix form
  li       x5, MSG_INTERNAL
  beq      \form, x5, .Lprefix_end\@

  /* 0 for a message or 1 for a digest, the context's length, the context. */
  la       x5, ctx_len
  lw       x11, 0(x5)
  srli     x5, x11, 8
  addi     x10, x0, STATUS_BAD_CONTEXT
  bne      x5, x0, finish
  slli     x5, x11, 8
  beq      \form, x0, 1f
  ori      x5, x5, 1
1:
  kc.absorbx x5, 2
  la       x10, ctx
  jal      x1, absorb_bytes
  beq      \form, x0, .Lprefix_end\@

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
.Lprefix_end\@:
.endm

.data
.balign 32

/* The DER form of the OID 2.16.840.1.101.3.4.2.x of a pre-hash function, without its x. */
oid_prefix:
  .byte 0x06, 9, 2 * 40 + 16, 0x80 | 840 >> 7, 840 & 0x7f, 1, 101, 3, 4, 2
.equ OID_PREFIX_BYTES, 10
  .balign 32, 0

/* The digest length of each pre-hash function, by the last byte of its OID, from 1. */
.equ PREHASH_FUNCTIONS, 12
digest_lengths:
  .word 32, 48, 64, 28, 28, 32   /* SHA2-256, -384, -512, -224, -512/224, -512/256 */
  .word 28, 32, 48, 64, 32, 64   /* SHA3-224, -256, -384, -512, SHAKE128, SHAKE256 */

.text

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
