/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The six functions of FIPS 202, of a streamed message: SHA-3 in four lengths, and SHAKE128 and
   SHAKE256 with output of any length. The interface is in docs/applications.md. */

.include "abi.inc"
.include "common/buffers.inc"
.include "common/constants.inc"
.include "common/erase.s"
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

/* Absorb the message and pad it, or fail with the reason why not. */
.macro absorb_and_pad domain
  jal      x1, absorb_message
  addi     x5, x0, STATUS_OK
  bne      x10, x5, fail
  kc.pad   \domain
.endm

.section .text.start

/**
 * Read the mode word, absorb the message and squeeze the output.
 */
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
  addi     x_remaining, x0, 28
  select   OP_SHA3_224, sha3_224, hash
  addi     x_remaining, x0, 48
  select   OP_SHA3_384, sha3_384, hash
  addi     x10, x0, STATUS_BAD_MODE
  jal      x0, fail

hash:
  absorb_and_pad SHA3_PAD
  jal      x0, squeeze

xof:
  la       x5, digest_len
  lw       x_remaining, 0(x5)
  absorb_and_pad SHAKE_PAD

squeeze:
  addi     x_chunk, x0, MSG_CHUNK
  bgeu     x_chunk, x_remaining, 1f
  addi     x11, x_chunk, 0
  jal      x1, squeeze_digest
  sub      x_remaining, x_remaining, x_chunk
  wfi
  read_next fail
  jal      x0, squeeze
1:
  addi     x11, x_remaining, 0
  jal      x1, squeeze_digest
  addi     x10, x0, STATUS_OK
  addi     x11, x0, MSG_CHUNK / 32
  jal      x0, finish

/* A message may be secret, so it does not outlive the run. Nor does a failed run's output, which
   follows it in DMEM. x10 holds the status, and at `finish` x11 holds the rows to erase. */
fail:
  addi     x11, x0, 2 * MSG_CHUNK / 32
finish:
  la       x5, status
  sw       x10, 0(x5)
  la       x10, msg
  jal      x1, erase_rows
  ecall

.text

/**
 * Squeeze into `digest`, with zeros to the end of the last row.
 *
 * @param[in] x11: the number of bytes, 0 to MSG_CHUNK
 *
 * clobbered: x5, x6, w0 to w2, FG0, the sponge
 */
squeeze_digest:
  beq      x11, x0, 1f
  la       x5, digest
  addi     x6, x11, 31
  srli     x6, x6, 5
  loop     x6
    kc.squeeze w0, 32
    bn.st    w0, 0(x5++)
  endloop

  /* w1 masks out the x6 bytes of the last row that the host did not ask for. */
  sub      x6, x0, x11
  andi     x6, x6, 31
  beq      x6, x0, 1f
  bn.broadcast w2, x0
  bn.not   w1, w2
  loop     x6
    bn.rshi  w1, w2, w1 >> 8
  endloop
  bn.and   w0, w0, w1
  bn.st    w0, -32(x5)
1:
  ret
