/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* FORS: FIPS 205, section 8. Each routine works on the key pair w_key_pair, and takes the digest
   from `fors_leaves`. */

/* fors_skGen, Algorithm 14, has this address for the leaf in a GPR. */
.macro secret_address leaf
  set_word w_adrs, w_prf, ADRS_INDEX, \leaf
.endm

.macro first_fors_tree
  set_type w_leaves, w_key_pair, FORS_TREE
  la       x_tree, fors_leaves
.endm

.text

/**
 * fors_node, Algorithm 15. Constant time.
 *
 * @param[in]              x10: the node's index
 * @param[in]              x11: its height
 * @param[in] w_leaves, w_prf: the addresses of the types FORS_TREE and FORS_PRF
 * @param[out]         w_node: the node
 *
 * clobbered: x5, x_index to x_stack, w0 to w2, w_level, w_adrs, FG0, the sponge
 */
fors_node:
  begin_subtree
  loop     x5
    secret_address x_next
    take_hash w_node
    start_hash w_adrs, w_sk_seed
    push_node
    bn.xor   w_adrs, w_adrs, w_prf
    bn.xor   w_adrs, w_adrs, w_leaves
    count_leaf
    take_hash w_node
    start_hash w_adrs, w_node
    merge_nodes
  endloop
  take_hash w_node
  ret

/**
 * fors_sign, Algorithm 16. Constant time.
 *
 * @param[in,out] x_out: DMEM address for the signature; left just past it
 *
 * clobbered: x5, x10, x11, x_tree to x_stack, w0 to w2, w_leaves to w_adrs, w_node, FG0, the sponge
 */
fors_sign:
  first_fors_tree
  set_type w_prf, w_key_pair, FORS_PRF
  loop     x_k
    lw       x10, 0(x_tree)
    secret_address x10
    start_hash w_adrs, w_sk_seed
    take_hash w_node
    addi     x_height, x0, 0
    bn.st    w_node, 0(x_out++)
    loop     x_a
      lw       x10, 0(x_tree)
      srl      x10, x10, x_height
      xori     x10, x10, 1
      addi     x11, x_height, 0
      jal      x1, fors_node
      addi     x_height, x_height, 1
      bn.st    w_node, 0(x_out++)
    endloop
    addi     x_tree, x_tree, 4
  endloop
  ret

/**
 * The public key, from all the leaves. Only OP_SIGN_TWICE needs it. Constant time.
 *
 * @param[out] w_node: the public key
 *
 * clobbered: x5, x10 to x12, x_index to x_stack, w0 to w2, w_leaves to w_adrs, FG0, the sponge
 */
fors_pk_gen:
  set_type w_leaves, w_key_pair, FORS_TREE
  set_type w_prf, w_key_pair, FORS_PRF
  la       x12, ends
  addi     x10, x0, 0
  addi     x11, x_a, 0
  loop     x_k
    jal      x1, fors_node
    addi     x10, x10, 1
    bn.st    w_node, 0(x12++)
  endloop
  /* Falls through. */

/**
 * The public key, from the roots in `ends`: Algorithm 17, lines 21 to 24.
 *
 * @param[out] w_node: the public key
 *
 * clobbered: x5, x10, x11, w0, w1, w_adrs, FG0, the sponge
 */
compress_roots:
  set_type w_adrs, w_key_pair, FORS_ROOTS
  addi     x11, x_k, 0
  jal      x1, compress_ends
  take_hash w_node
  ret

/**
 * fors_pkFromSig, Algorithm 17.
 *
 * @param[in,out] x_in: DMEM address of the signature; left just past it
 * @param[out]  w_root: the public key
 *
 * clobbered: x5, x10, x11, x_tree, x_index, w0 to w2, w_leaves, w_level, w_adrs, w_node, FG0,
 *            the sponge
 */
.type fors_pk_from_sig, @function
fors_pk_from_sig:
  first_fors_tree
  la       x10, no_end
  addi     x11, x_a, 0
  loop     x_k
    bn.ld    w2, 0(x_in++)
    lw       x_index, 0(x_tree)
    set_word w_adrs, w_leaves, ADRS_INDEX, x_index
    take_hash w_node
    start_hash w_adrs, w2
    bn.st    w_node, 0(x10++)
    jal      x1, climb_path
    addi     x_tree, x_tree, 4
  endloop
  take_hash w_node
  bn.st    w_node, 0(x10)
  jal      x1, compress_roots
  bn.mov   w_root, w_node
  ret
