/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Messages of any length, which the host streams in chunks. Needs sponge.s, and the
   application's `msg`, `msg_len` and `msg_next`. */

/* x6 = msg_next. If that is NEXT_ABORT or has no meaning, go to `label` with STATUS_ABORTED in x10.
   Changes x5 and x10 in any case. */
.macro read_next label
  la       x6, msg_next
  lw       x6, 0(x6)
  addi     x10, x0, STATUS_ABORTED
  addi     x5, x0, NEXT_MORE
  bltu     x5, x6, \label
.endm

/* As read_next, then x11 = msg_len. If that is too long, go to `label` with STATUS_BAD_LENGTH. */
.macro read_chunk label
  read_next \label
  la       x11, msg_len
  lw       x11, 0(x11)
  addi     x10, x0, STATUS_BAD_LENGTH
  addi     x5, x0, MSG_CHUNK
  bltu     x5, x11, \label
.endm

.text

/**
 * Absorb the host's message, pausing for each chunk after the first.
 *
 * The host can read its half of DMEM during a pause, so no secret may be there.
 *
 * @param[out] x10: STATUS_OK, STATUS_BAD_LENGTH or STATUS_ABORTED
 *
 * clobbered: x5, x6, x10, x11, w0, w1, the sponge
 */
absorb_message:
  read_chunk 1f
  la       x10, msg
  jal      x1, absorb_bytes
  addi     x10, x0, STATUS_OK
  beq      x6, x0, 1f
  wfi
  jal      x0, absorb_message
1:
  ret
