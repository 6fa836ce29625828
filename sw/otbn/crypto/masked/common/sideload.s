/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Seeds from the key manager, in shares. They are the seeds of common/sideload.s. */

/* Absorb one share of the key after the label, under the masks in w2 and w3. Ends with a gap. */
.macro absorb_key_share share, temp
  bn.wsrr  \temp, key_\share\()_l
  bn.xor   \temp, \temp, w2
  mk.xor.\share \temp, 1
  bn.wsrr  \temp, key_\share\()_h
  bn.xor   \temp, \temp, w3
  mk.xor.\share \temp, 2
  clear_flags
.endm

.text

/**
 * Start SHAKE256(label || the sideloaded key) on the masked state; the caller reads the seed.
 *
 * The key's shares are refreshed, and absorbed one after the other. Without a key this stops the
 * program with KEY_INVALID. Constant time.
 *
 * @param[in] x10: DMEM address of a sideload_label
 *
 * clobbered: x5, w0 to w3, FG0, FG1, the masked state
 */
masked_sideload_start:
  bn.ld    w0, 0(x10)
  mk.init
  mk.xor.s0 w0, 0
  bn.wsrr  w2, urnd
  bn.wsrr  w3, urnd
  absorb_key_share s0, w0
  bn.broadcast w1, x0
  absorb_key_share s1, w1
  mk_pad   SHAKE_PAD, 32+48, SHAKE256_RATE, w0, w1
  ret
