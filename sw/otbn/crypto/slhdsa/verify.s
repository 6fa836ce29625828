/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Verification: slh_verify_internal, Algorithm 20, with ht_verify, Algorithm 13. Its inputs may
   steer its time, but they and all that follows from them are erased, as section 3.1 asks. */

.text

/**
 * OP_VERIFY.
 */
.type verify, @function
verify:
  /* Unless the signature is valid, `root` must match no key: not the last run's, nor zeros. */
  la       x5, root
  bn.wsrr  w0, urnd
  bn.st    w0, 0(x5)

  la       x10, pk
  addi     x11, x0, 2
  jal      x1, unpack_values
  la       x10, part
  bn.ld    w_pk_seed, 0(x10)
  bn.ld    w_pk_root, 32(x10)
  jal      x1, erase_public_key

decide_r_size:
  twice    addi x7, x_n, 0
  twice    jal x1, require_part_size
decided_r_size:
  la       x5, sig
  bn.ld    w_r, 0(x5)
  jal      x1, begin_h_msg
  jal      x1, end_with_message
  jal      x1, split_digest

  set_request REQUEST_WRITE_PART
  addi     x_layers, x_d, 0
  count_fors_values
  addi     x13, x0, NEXT_MORE
  jal      x1, receive_part
  jal      x1, verify_fors
1:
  add      x11, x_len, x_hp
  addi     x13, x0, NEXT_MORE
  addi     x5, x0, 1
  bne      x_layers, x5, 2f
  addi     x13, x0, NEXT_LAST
2:
  jal      x1, receive_part
  jal      x1, verify_layer
  addi     x_layers, x_layers, -1
  bne      x_layers, x0, 1b

decide_root:
  bn.mov   w0, w_root
  bn.mov   w1, w_pk_root
  addi     x10, x0, STATUS_BAD_SIGNATURE
  jal      x1, require_equal
  /* STATUS_OK is made from the flag, so no one skipped branch gives it. */
  xori     x10, x5, STATUS_OK^FLAG_Z
  /* The host compares the roots a second time. */
  la       x5, root
  bn.and   w0, w_root, w_n_bytes
  bn.st    w0, 0(x5)
  jal      x0, finish

/**
 * The FORS public key that SIG_FORS gives at `position`.
 *
 * @param[in,out] x_in: DMEM address of SIG_FORS; left just past it
 * @param[out]  w_root: the public key
 *
 * clobbered: x5, x10, x11, x_leaf, x_tree, x_index, w0 to w2, w_one to w_key_pair, w_leaves,
 *            w_level, w_adrs, w_node, FG0, the sponge
 */
verify_fors:
  la       x10, position
  jal      x1, enter_position
  jal      x0, fors_pk_from_sig

/**
 * The root that a SIG_XMSS gives at `position`, which moves up a layer.
 *
 * @param[in,out]   x_in: DMEM address of SIG_XMSS; left just past it
 * @param[in,out] w_root: the root of the layer below, and then this one's
 *
 * clobbered: x5 to x7, x10 to x14, x_leaf, x_index, w0 to w3, w_one to w_level, w_adrs to w_node,
 *            FG0, SB, the sponge
 */
verify_layer:
  la       x10, position
  jal      x1, enter_layer
  jal      x0, xmss_pk_from_sig
