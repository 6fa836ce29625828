/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* SHAKE256(seed || nonce) on the masked state, as ExpandS and ExpandMask use it.

   The output goes to DMEM a block at a time, so that callers can do other work while the next
   permutation runs. Needs the application's x_nonce, and its buffers in shares: `stream_seed` of
   64 bytes and `squeezed` of 640. */

/* Store one share of a block from the five registers from `first` on. A block has 4 1/4 rows, so
   its last 32 bytes wait in the next row of the output, for the next block to take up. */
.macro store_block block, first, offset
  .set .Lplace, \offset + 32 * (SHAKE256_RATE * \block / 32)
  .set .Lwaiting, 8 * (SHAKE256_RATE * \block % 32)
  .if .Lwaiting
    bn.ld    \first-1, .Lplace(x5)
  .endif
  .if \block < 4
    bn.rshi  \first+4, \first+4, \first+3 >> 64
    bn.st    \first+4, .Lplace+128(x5)
  .endif
  .irp row, 3, 2, 1, 0
    .if \block < 4 || \row < 3
      .if .Lwaiting
        bn.rshi  \first+\row, \first+\row, \first+\row-1 >> 256-.Lwaiting
      .endif
      bn.st    \first+\row, .Lplace+32*\row(x5)
    .endif
  .endr
  clear_write
  .if .Lwaiting
    clear_read
  .endif
.endm

.macro squeeze_routine block
.type dsa_squeeze_\block, @function
dsa_squeeze_\block:
  la       x5, squeezed
  unroll   V, 5-2*(\block/4), mk.read.s0 w2+V, V
  gap
  unroll   V, 5-2*(\block/4), mk.read.s1 w9+V, V
  .if \block < 4
    mk.permute
  .else
    gap
  .endif
  store_block \block, w2, 0
  store_block \block, w9, SHARE_1
  sec.clear low
  .if \block < 4
    ret
  .endif
.endm

.text

/**
 * dsa_squeeze_N: append block N to `squeezed`, for N = 0 to 4 in order. The last goes on to
 * dsa_start_stream, which starts the hash for x_nonce and counts that up. Constant time.
 *
 * clobbered: x5, x_nonce, w0 to w15, TW, the masked state
 */
dsa_squeeze:
  .irp block, 0, 1, 2, 3, 4
    squeeze_routine \block
  .endr

.type dsa_start_stream, @function
dsa_start_stream:
  mk.init
  la       x5, stream_seed
  .irp share, 0, 1
    unroll   V, 2, bn.ld w1+2*\share+V, \share*SHARE_1+32*V(x5)
    unroll   V, 2, mk.xor.s\share w1+2*\share+V, V
    clear_read
  .endr
  sec.clear low
  li       x5, SHAKE_PAD<<16
  or       x5, x5, x_nonce
  mk_absorb_word x5, 64, w1, w_zero
  mk_end_padding SHAKE256_RATE, w1
  addi     x_nonce, x_nonce, 1
  ret
