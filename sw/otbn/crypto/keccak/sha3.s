/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* SHA3-256, SHA3-512, SHAKE128 and SHAKE256 (FIPS 202) of a streamed message, with output of any
   length. The interface is in docs/applications.md. */

.include "abi.inc"
.include "common/memory.s"
.include "common/sponge.s"
.include "common/message.s"

.equ x_remaining, x16  /* bytes of output that the host has yet to get */
.equ x_chunk,     x17  /* MSG_CHUNK */

.bss
.balign 32
  host_word   mode
  host_word   status
  host_word   msg_len
  host_word   msg_next
  host_word   digest_len
  host_buffer msg, MSG_CHUNK
  host_buffer digest, MSG_CHUNK

/* If the mode word in x6 is `op`, start that sponge and go on at `label`. */
.macro select op, sponge, label
  kc.init  \sponge
  addi     x5, x0, \op
  beq      x6, x5, \label
.endm

/* Absorb the message and pad it, or finish with the reason why not. */
.macro absorb_and_pad domain
  jal      x1, absorb_message
  addi     x5, x0, STATUS_OK
  bne      x10, x5, finish
  kc.pad   \domain
.endm

.section .text.start

.globl start
start:
  la       x6, mode
  lw       x6, 0(x6)
  addi     x_remaining, x0, 32
  select   OP_SHA3_256, sha3_256, hash
  addi     x_remaining, x0, 64
  select   OP_SHA3_512, sha3_512, hash
  select   OP_SHAKE128, shake128, xof
  select   OP_SHAKE256, shake256, xof
  addi     x10, x0, STATUS_BAD_MODE
  jal      x0, finish

hash:
  absorb_and_pad 0x06
  jal      x0, squeeze

xof:
  la       x5, digest_len
  lw       x_remaining, 0(x5)
  absorb_and_pad 0x1f

/* x10 stays STATUS_OK, unless the host aborts during a pause. */
squeeze:
  addi     x_chunk, x0, MSG_CHUNK
  bgeu     x_chunk, x_remaining, 1f
  addi     x11, x_chunk, 0
  jal      x1, squeeze_digest
  sub      x_remaining, x_remaining, x_chunk
  wfi
  la       x5, msg_next
  lw       x5, 0(x5)
  addi     x6, x0, NEXT_ABORT
  bne      x5, x6, squeeze
  addi     x10, x0, STATUS_ABORTED
  jal      x0, finish
1:
  addi     x11, x_remaining, 0
  jal      x1, squeeze_digest

/* A message may be secret, so it does not outlive the run. x10 holds the status. */
finish:
  la       x5, status
  sw       x10, 0(x5)
  la       x10, msg
  addi     x11, x0, MSG_CHUNK / 32
  jal      x1, erase_rows
  ecall

.text

/**
 * Squeeze into `digest`, in whole rows.
 *
 * @param[in] x11: the least number of bytes, 0 to MSG_CHUNK
 *
 * clobbered: x5, x11, w0, the sponge
 */
squeeze_digest:
  beq      x11, x0, 1f
  la       x5, digest
  addi     x11, x11, 31
  srli     x11, x11, 5
  loop     x11
    kc.squeeze w0, 32
    bn.st    w0, 0(x5++)
  endloop
1:
  ret
