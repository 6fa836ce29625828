/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Seeds from the key manager, in shares. They are the seeds of common/sideload.s. */

.text

/**
 * Start SHAKE256(label || the sideloaded key) on the masked state; the caller reads the seed.
 *
 * The key's shares are absorbed one after the other. Without a key this stops the program with
 * KEY_INVALID. Constant time.
 *
 * @param[in] x10: DMEM address of a sideload_label
 *
 * clobbered: x5, w0, w1, the masked state
 */
masked_sideload_start:
  bn.ld    w0, 0(x10)
  mk.init
  mk.xor.s0 w0, 0
  bn.wsrr  w0, key_s0_l
  mk.xor.s0 w0, 1
  bn.wsrr  w0, key_s0_h
  mk.xor.s0 w0, 2
  bn.broadcast w1, x0
  bn.wsrr  w1, key_s1_l
  mk.xor.s1 w1, 1
  bn.wsrr  w1, key_s1_h
  mk.xor.s1 w1, 2
  mk_pad   SHAKE_PAD, 32+48, SHAKE256_RATE, w0, w1
  ret
