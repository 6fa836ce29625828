/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The message representative mu, for each of the four forms of a message. */

.include "common/prefix.s"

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
  absorb_prefix x_form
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
