/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* XMSS: FIPS 205, section 6. Each routine works on the tree of the position entered last. */

.text

/**
 * xmss_node, Algorithm 9. Constant time.
 *
 * @param[in]      x10: the node's index
 * @param[in]      x11: its height
 * @param[out] w_node: the node
 *
 * clobbered: x5, x10, x11, x_index to x_stack, w0 to w3, w_key_pair to w_node, FG0, the sponge
 */
xmss_node:
  set_type w_leaves, w_tree, TREE
  begin_subtree
  loop     x5
    set_word w_key_pair, w_tree, ADRS_KEY_PAIR, x_next
    take_hash w_node
    push_node
    jal      x1, wots_pk_gen
    count_leaf
    merge_nodes
  endloop
  take_hash w_node
  ret

/**
 * The root of the tree: Algorithm 18, line 3. Constant time.
 *
 * @param[out] w_node: the root
 *
 * clobbered: x5, x10, x11, x_index to x_stack, w0 to w3, w_key_pair to w_node, FG0, the sponge
 */
xmss_root:
  addi     x10, x0, 0
  addi     x11, x_hp, 0
  jal      x0, xmss_node

/**
 * xmss_sign, Algorithm 10, of w_signed with the leaf x_leaf. The time depends on the message alone.
 *
 * @param[in,out] x_out: DMEM address for the signature; left just past it
 *
 * clobbered: x5, x6, x10, x11, x_height to x_stack, w0 to w3, w_key_pair to w_node, FG0, SB,
 *            the sponge
 */
xmss_sign:
  jal      x1, wots_sign
  addi     x_height, x0, 0
  loop     x_hp
    srl      x10, x_leaf, x_height
    xori     x10, x10, 1
    addi     x11, x_height, 0
    jal      x1, xmss_node
    bn.st    w_node, 0(x_out++)
    addi     x_height, x_height, 1
  endloop
  ret

/**
 * xmss_pkFromSig, Algorithm 11, for the leaf x_leaf.
 *
 * @param[in,out]   x_in: DMEM address of the signature; left just past it
 * @param[in,out] w_root: the message, and then the root
 *
 * clobbered: x5, x6, x10 to x14, x_index, w0 to w3, w_chain to w_level, w_adrs to w_node, FG0, SB,
 *            the sponge
 */
.type xmss_pk_from_sig, @function
xmss_pk_from_sig:
  jal      x1, wots_pk_from_sig
  set_type w_leaves, w_tree, TREE
  addi     x_index, x_leaf, 0
  addi     x11, x_hp, 0
  jal      x1, climb_path
  take_hash w_root
  ret
