/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Seeds from the key manager. Stored keys depend on this derivation, so it never changes: another
   one would get another version in its label. */

/* The label of a parameter set such as ML-KEM-768: one row of ASCII, padded with zeros. */
.macro sideload_label name
  .balign 32
  .ascii "otbn-pqc/v1/\name"
  .balign 32, 0
.endm

.text

.ifndef MASKED
/**
 * Start SHAKE256(label || share 0 XOR share 1); the caller squeezes the seed.
 *
 * Without a key this stops the program with KEY_INVALID, so call it before any secret is in DMEM.
 * Constant time.
 *
 * @param[in] x10: DMEM address of a sideload_label
 *
 * clobbered: w0, w1, FG0, the sponge
 */
sideload_start:
  bn.ld    w0, 0(x10)
  kc.init  shake256
  kc.absorb w0, 32
  bn.wsrr  w0, key_s0_l
  bn.wsrr  w1, key_s1_l
  bn.xor   w0, w0, w1
  kc.absorb w0, 32
  bn.wsrr  w0, key_s0_h
  bn.wsrr  w1, key_s1_h
  bn.xor   w0, w0, w1
  kc.absorb w0, 16
  kc.pad   SHAKE_PAD
  ret
.endif
