/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The hashes of the public key and of the commitment. */

/* Pad the sponge, and squeeze 64 bytes into w0 and w1. */
.macro finish_hash
  kc.pad   SHAKE_PAD
  kc.squeeze w0, 32
  kc.squeeze w1, 32
.endm

/* Store w0 and w1 at an offset from the DMEM address in a GPR. */
.macro store_hash offset, base
  bn.st    w0, \offset(\base)
  bn.st    w1, \offset+32(\base)
.endm

/* As many stores as a permutation hides beside absorb_group's loads. */
.equ ROWS_PER_BLOCK, 6

.macro erase_job
  loopi    ROWS_PER_BLOCK
    bn.st    w21, 0(x12++)
  endloop
.endm

.text

/**
 * tr = H(pk, 64), and erase some rows while the permutations run. Constant time.
 *
 * @param[in]     x12: DMEM address of the rows
 * @param[in]     x13: their number, more than 12 k
 * @param[out] w0, w1: tr
 *
 * clobbered: x5, x10 to x13, w0, w1, w16 to w21, the sponge
 */
hash_public_key:
  la       x10, pk
  lw       x11, SET_PK_BYTES(x_set)
  /* The key's 10 k + 1 rows begin with k / 2 whole groups. */
  srli     x5, x_k, 1
  /* Falls through. */

/**
 * The same for any string that begins with whole groups.
 *
 * @param[in] x10, x11: its DMEM address and its length in bytes
 * @param[in]       x5: the number of groups, at least 1
 * @param[in] x12, x13: the rows to erase, more than 24 for each group
 * @param[out]  w0, w1: the hash
 *
 * clobbered: x5, x10 to x13, w0, w1, w16 to w21, the sponge
 */
.type hash_and_erase, @function
hash_and_erase:
  kc.init  shake256
  bn.broadcast w21, x0
  loop     x5
    bn.ld    HEAD, 0(x10++)
    absorb_group erase_job
    addi     x11, x11, -32 * GROUP_ROWS
    addi     x13, x13, -4 * ROWS_PER_BLOCK
  endloop
  jal      x1, absorb_bytes
  kc.pad   SHAKE_PAD
  loop     x13
    bn.st    w21, 0(x12++)
  endloop
  kc.squeeze w0, 32
  kc.squeeze w1, 32
  ret

/**
 * c_tilde = H(mu || w1Encode(w1), 64), which begins with the standard's c-tilde. Constant time.
 *
 * @param[in]  x_out: the end of the encoding, which starts at `work`
 * @param[out]   x10: the address of c_tilde
 *
 * clobbered: x5, x10, x11, w0, w1, the sponge
 */
hash_commitment:
  kc.init  shake256
  la       x10, mu
  bn.ld    w0, 0(x10)
  bn.ld    w1, 32(x10)
  kc.absorb w0, 32
  kc.absorb w1, 32
  la       x10, work
  sub      x11, x_out, x10
  jal      x1, absorb_bytes
  la       x10, c_tilde
  finish_hash
  store_hash 0, x10
  ret
