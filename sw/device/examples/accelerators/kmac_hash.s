/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* SHA3-256 of a message, computed by the chip's KMAC block through OTBN's link to it.

   A session is five commands, and kmac_status says when the link is ready for each:

       START    hands over the configuration
       SEND     passes up to 32 bytes, as often as needed; fewer than 32 end the message
       PROCESS  asks for the digest, which arrives in beats of 8 bytes
       DONE     says that no more beats are wanted
       CLOSE    frees the link, once the block has answered DONE

   Message and digest cross the link as two shares whose XOR is the value. */

/* kmac_ctrl */
.equ START,   1 << 0
.equ SEND,    1 << 1
.equ PROCESS, 1 << 2
.equ DONE,    1 << 3
.equ CLOSE,   1 << 4

/* kmac_status. The error bits stay set until CLOSE. */
.equ READY,           1 << 0
.equ RSP_VALID,       1 << 1
.equ RSP_ERROR,       1 << 2
.equ CTRL_ERROR,      1 << 3
.equ MSG_WRITE_ERROR, 1 << 4

/* kmac_cfg: the mode SHA-3 and the strength 256. Bits 21:16 hold the complement of bits 5:0. */
.equ SHA3_256, (0 << 4) | (2 << 1)
.equ CONFIG,   SHA3_256 | ((SHA3_256 ^ 0x3f) << 16)

/* Poll until kmac_status has one of `bits`. Changes x5. */
.macro wait_for bits
.Lpoll\@:
  csrrs    x5, kmac_status, x0
  andi     x5, x5, \bits
  beq      x5, x0, .Lpoll\@
.endm

/* Changes x5. */
.macro command bit
  li       x5, \bit
  csrrw    x0, kmac_ctrl, x5
.endm

.section .text.start

.globl start
start:
  wait_for READY
  li       x5, CONFIG
  csrrw    x0, kmac_cfg, x5
  command  START

  /* Send the x12 whole rows of 32 bytes. */
  la       x10, message
  la       x13, message_len
  lw       x13, 0(x13)
  srli     x12, x13, 5
  beq      x12, x0, send_rest
  li       x11, -1
  loop     x12
    jal      x1, send_row
    addi     x10, x10, 32
  endloop

send_rest:
  andi     x13, x13, 31
  beq      x13, x0, read_digest
  li       x11, 1
  sll      x11, x11, x13
  addi     x11, x11, -1
  jal      x1, send_row

read_digest:
  wait_for READY
  command  PROCESS

  /* Reading both shares uses a beat up. A block that refuses the session sends no beats. */
  loopi    4
    wait_for RSP_VALID|RSP_ERROR
    bn.wsrr  w1, kmac_data_s0
    bn.wsrr  w2, kmac_data_s1
    bn.xor   w1, w1, w2
    bn.rshi  w0, w1, w0 >> 64
  endloop
  la       x6, digest
  bn.sid   x0, 0(x6)

  /* The link's errors do not stop the program or reach ERR_BITS, so pass them to the host. */
  command  DONE
  wait_for RSP_VALID
  csrrs    x5, kmac_status, x0
  andi     x5, x5, RSP_ERROR | CTRL_ERROR | MSG_WRITE_ERROR
  la       x6, errors
  sw       x5, 0(x6)
  command  CLOSE
  ecall

.text

/**
 * Split a row of the message into two shares, and send them.
 *
 * @param[in] x10: DMEM address of the row
 * @param[in] x11: a 1 for each byte to send, from bit 0 up
 *
 * clobbered: x5, w0, w1, FG0
 */
send_row:
  bn.lid   x0, 0(x10)
  bn.wsrr  w1, urnd
  bn.xor   w0, w0, w1
  wait_for READY
  csrrw    x0, kmac_strb, x11
  bn.wsrw  kmac_data_s0, w0
  bn.wsrw  kmac_data_s1, w1
  command  SEND
  ret

.bss
.balign 32
.globl message, digest, message_len, errors
message:
  .zero 256
digest:
  .zero 32
message_len:
  .zero 4
errors:
  .zero 4
