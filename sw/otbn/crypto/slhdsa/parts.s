/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* A signature's parts, which pass to and from the host during pauses. */

/* Say what the next pause is for. Changes x5 and x6. */
.macro set_request request
  la       x5, request
  addi     x6, x0, \request
  sw       x6, 0(x5)
.endm

/* x11 = the number of values in SIG_FORS, k (a + 1). */
.macro count_fors_values
  addi     x11, x_k, 0
  loop     x_a
    add      x11, x11, x_k
  endloop
.endm

.text

/**
 * Pause for a part. The run ends if the host aborts.
 *
 * @param[in] x11: the number of its values
 * @param[out] x6: msg_next
 * @param[out] x7: its size in bytes
 *
 * clobbered: x5, x10
 */
pause_for_part:
  slli     x5, x11, 3
  srli     x6, x_n, 3
  addi     x7, x0, 0
  loop     x6
    add      x7, x7, x5
  endloop
  la       x5, part_len
  sw       x7, 0(x5)
  wfi
  read_next finish
  ret

/**
 * Let the host read the values from `part` up to x_out, and then leave x_out at `part`.
 *
 * clobbered: x5 to x7, x10 to x12, x_out, w0 to w2
 */
send_part:
  la       x5, part
  sub      x11, x_out, x5
  srli     x11, x11, 5
  addi     x_out, x5, 0
  la       x12, sig
  jal      x1, pack_values
  la       x5, sig
  public_dmem 0, x5, MAX_PART, "this is a part of the signature"
  set_request REQUEST_READ_PART
  jal      x0, pause_for_part

/**
 * Have the host write a part. The run ends if the signature turns out too short or too long.
 *
 * @param[in]   x11: the number of its values
 * @param[in]   x13: NEXT_LAST for the signature's last part, and otherwise NEXT_MORE
 * @param[out] x_in: DMEM address of their rows
 *
 * clobbered: x5 to x7, x10, x12, w0 to w3
 */
receive_part:
  jal      x1, pause_for_part
decide_part_size:
  twice    jal x1, require_part_size
  twice    bne x6, x13, finish
decided_part_size:

  /* Values of 32 bytes have their rows already. */
  la       x_in, sig
  addi     x5, x0, 32
  beq      x_n, x5, 1f
  addi     x10, x_in, 0
  la       x_in, part
  jal      x0, unpack_values
1:
  ret

/**
 * End the run unless the host has written a number of bytes to `sig`.
 *
 * @param[in]   x7: that number
 * @param[out] x10: STATUS_BAD_LENGTH
 *
 * clobbered: x5
 */
require_part_size:
  la       x5, sig_len
  lw       x5, 0(x5)
  addi     x10, x0, STATUS_BAD_LENGTH
  bne      x5, x7, finish
  ret
