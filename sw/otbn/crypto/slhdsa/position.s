/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Where in the hypertree a signature is: the indices from the digest, and the way up. */

.text

/**
 * Split the digest, which the sponge has started: Algorithm 19, lines 6 to 10. Writes
 * `fors_leaves`, and `position` for layer 0.
 *
 * clobbered: x5 to x7, x10 to x14, w0, the sponge
 */
split_digest:
  /* base_2b(md, a, k), Algorithm 4. */
  .equ x_total, x11
  .equ x_bits,  x12
  .equ x_first, x13   /* this tree's first leaf */
  .equ x_size,  x14
  la       x10, fors_leaves
  addi     x_bits, x0, 0
  addi     x_total, x0, 0
  addi     x_first, x0, 0
  addi     x_size, x0, 1
  sll      x_size, x_size, x_a
  loop     x_k
    bgeu     x_bits, x_a, 2f
1:
    kc.squeezex x5
    public   x5, "any verifier computes the digest"
    slli     x_total, x_total, 8
    or       x_total, x_total, x5
    addi     x_bits, x_bits, 8
    bltu     x_bits, x_a, 1b
2:
    sub      x_bits, x_bits, x_a
    srl      x5, x_total, x_bits
    sll      x6, x5, x_bits
    xor      x_total, x_total, x6
    or       x5, x5, x_first
    sw       x5, 0(x10)
    addi     x10, x10, 4
    add      x_first, x_first, x_size
  endloop

  la       x13, position
  bn.broadcast w0, x0
  bn.st    w0, 0(x13)
  /* idx_tree has h - h' bits, which is (d - 1) h'. */
  sub      x10, x0, x_hp
  loop     x_hp
    add      x10, x10, x_d
  endloop
  jal      x1, take_index
  sw       x12, POSITION_TREE_HIGH(x13)
  sw       x11, POSITION_TREE_LOW(x13)
  addi     x10, x_hp, 0
  jal      x1, take_index
  sw       x11, POSITION_LEAF(x13)
  ret

/**
 * Take as many bytes of the digest as hold a number of bits: toInt(bytes) mod 2^bits.
 *
 * @param[in]       x10: the number of bits, 1 to 64
 * @param[out] x11, x12: the low and the high word
 *
 * clobbered: x5 to x7, the sponge
 */
take_index:
  /* x6 masks the first byte. */
  sub      x5, x0, x10
  andi     x5, x5, 7
  addi     x6, x0, 0xff
  srl      x6, x6, x5
  add      x5, x10, x5
  srli     x5, x5, 3
  addi     x11, x0, 0
  addi     x12, x0, 0
  loop     x5
    srli     x7, x11, 24
    slli     x12, x12, 8
    or       x12, x12, x7
    kc.squeezex x7
    public   x7, "any verifier computes the digest"
    and      x7, x7, x6
    slli     x11, x11, 8
    or       x11, x11, x7
    addi     x6, x0, 0xff
  endloop
  ret

/**
 * Enter a position, and then move it up a layer for next time: Algorithm 12, lines 7 to 10.
 *
 * @param[in] x10: DMEM address of the position
 *
 * clobbered: x5 to x7, x11, x_leaf, w0, w1, w_one, w_odd_bytes, w_tree, w_key_pair, FG0
 */
enter_layer:
  jal      x1, enter_position
  lw       x5, POSITION_LAYER(x10)
  addi     x5, x5, 1
  sw       x5, POSITION_LAYER(x10)

  /* idx_leaf is the low h' bits of idx_tree, and idx_tree the rest. */
  lw       x5, POSITION_TREE_LOW(x10)
  lw       x6, POSITION_TREE_HIGH(x10)
  sub      x11, x0, x_hp   /* as a shift, 32 - h' */
  sll      x7, x5, x11
  srl      x7, x7, x11
  sw       x7, POSITION_LEAF(x10)
  srl      x5, x5, x_hp
  sll      x7, x6, x11
  or       x5, x5, x7
  sw       x5, POSITION_TREE_LOW(x10)
  srl      x6, x6, x_hp
  sw       x6, POSITION_TREE_HIGH(x10)
  ret

/**
 * Set the addresses of a position's tree and key pair.
 *
 * The constants that addresses are made with are set here too, so that a fault in one of them
 * does not last into the next computation.
 *
 * @param[in] x10: DMEM address of the position
 *
 * clobbered: x_leaf, w0, w1, w_one, w_odd_bytes, w_tree, w_key_pair, FG0
 */
enter_position:
  bn.ld    w0, 0(x10)
  lw       x_leaf, POSITION_LEAF(x10)
  /* Reverse the bytes of each word. */
  bn.shv.16h w1, w0 << 8
  bn.shv.16h w0, w0 >> 8
  bn.or    w0, w0, w1
  bn.trn2.16h w1, w0, w0
  bn.trn1.16h w_key_pair, w1, w0

  bn.broadcast w0, x0
  bn.trn1.2q w_tree, w_key_pair, w0
  bn.addi  w_one, w0, 1
  bn.addi  w1, w0, 0xff
  bn.or    w1, w1, w1 << 16
  bn.or    w_odd_bytes, w0, w1 << 8*29
  ret
