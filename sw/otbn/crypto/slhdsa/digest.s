/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The two hashes of the message: PRF_msg, which gives R, and H_msg, which gives the digest. A bad
   length or an abort ends the run. */

.equ SPONGE_ROWS, 7

/* Exchange a row of the sponge with its register. kc.restore XORs, so the first clears the row. */
.macro swap_row row
  kc.save  w0, \row
  kc.restore w0, \row
  kc.restore w_sponge+\row, \row
  bn.mov   w_sponge+\row, w0
.endm

.text

/**
 * Begin PRF_msg(SK.prf, opt_rand, M'), up to the host's message.
 *
 * clobbered: x5 to x7, x10, x11, x13, w0, w1, the sponge
 */
begin_prf_msg:
  kc.init  shake256
  kc.absorbn w_sk_prf, x_n
  kc.absorbn w_opt_rand, x_n
  jal      x0, .Lprefix

/**
 * Begin H_msg(R, PK.seed, PK.root, M'), up to the host's message.
 *
 * clobbered: x5 to x7, x10, x11, x13, w0, w1, the sponge
 */
begin_h_msg:
  kc.init  shake256
  .irp value, w_r, w_pk_seed, w_pk_root
    kc.absorbn \value, x_n
  .endr
.Lprefix:
  li       x13, MSG_MASK
  and      x13, x_mode, x13
  absorb_prefix x13
  set_request REQUEST_CHUNK
  ret

/**
 * Absorb the host's message, and start the hash. Pauses if there is more than one chunk.
 *
 * clobbered: x5, x6, x10, x11, w0, w1, the sponge
 */
end_with_message:
  jal      x1, absorb_message
  addi     x5, x0, STATUS_OK
  bne      x10, x5, finish
  kc.pad   SHAKE_PAD
  ret

/**
 * Compute R and start the digest: Algorithm 19, lines 3 to 5.
 *
 * H_msg needs R before the message, so the message is read twice. The second time, each chunk goes
 * into PRF_msg again too, and the run ends unless that gives the same R.
 *
 * @param[out] w_r: R
 *
 * clobbered: x5 to x7, x10 to x13, w0, w1, w25 to w31, FG0, the sponge
 */
randomize_and_digest:
  jal      x1, begin_prf_msg
  read_next finish
  addi     x12, x6, 0
  jal      x1, end_with_message
  take_hash w_r

  /* A message of one chunk is still there. */
  beq      x12, x0, 1f
  set_request REQUEST_REWIND
  wfi
1:
  jal      x1, begin_h_msg
  unroll   row, SPONGE_ROWS, kc.save w_sponge+row, row
  jal      x1, begin_prf_msg
2:
  read_chunk finish
  addi     x12, x11, 0
  loopi    2
    la       x10, msg
    addi     x11, x12, 0
    jal      x1, absorb_bytes
    jal      x1, swap_sponges
    nop
  endloop
  beq      x6, x0, 3f
  wfi
  jal      x0, 2b
3:
  kc.pad   SHAKE_PAD
  take_hash w0
  bn.mov   w1, w_r
  addi     x10, x0, STATUS_MSG_CHANGED
  jal      x1, require_equal
  jal      x1, swap_sponges
  kc.pad   SHAKE_PAD
  ret

/**
 * Exchange the sponge's state with the one in w_sponge. Both are SHAKE256's. Constant time.
 *
 * clobbered: w0, w25 to w31, the sponge
 */
swap_sponges:
  unroll   row, SPONGE_ROWS, swap_row row
  ret
