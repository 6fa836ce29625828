/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* What the trees of XMSS and of FORS share.

   The standard computes a node by recursion. Here its leaves are made from left to right. Each is
   merged with the waiting nodes to its left for as long as it is a right child, and what results
   waits in `node_stack`. The loop is

     begin_subtree
     loop (the leaves)
       take_hash w_node; start a leaf; push_node
       count_leaf
       merge_nodes
     take_hash w_node

   The first pass has no node to take yet. What it pushes instead is overwritten by the second. */

/* Prepare for the node number x10 at height x11. x5 is then the number of its leaves. */
.macro begin_subtree
  sll      x_next, x10, x11
  addi     x_done, x0, 0
  la       x_stack, node_stack
  addi     x5, x0, 1
  sll      x5, x5, x11
.endm

.macro push_node
  bn.st    w_node, 0(x_stack)
.endm

/* Make the leaf x_next the present node. */
.macro count_leaf
  addi     x_index, x_next, 0
  addi     x_next, x_next, 1
  addi     x_done, x_done, 1
  ctz      x_merges, x_done
  la       x_stack, node_stack
  bn.mov   w_level, w_leaves
.endm

/* Make the present node's parent the present node, and w_adrs its address. */
.macro go_to_parent
  srli     x_index, x_index, 1
  count_up w_level, w_level, ADRS_HEIGHT
  set_word w_adrs, w_level, ADRS_INDEX, x_index
.endm

/* Given that the present node has been started, start the highest one that it completes. */
.macro merge_nodes
  beq      x_merges, x0, 1f
  loop     x_merges
    bn.ld    w2, 0(x_stack++)
    go_to_parent
    take_hash w_node
    start_hash w_adrs, w2, w_node
  endloop
1:
  nop
.endm

.text

/**
 * Given that a leaf has been started, start the root that its authentication path leads to:
 * Algorithm 11, lines 6 to 18, and Algorithm 17, lines 8 to 18.
 *
 * @param[in]      x11: the tree's height
 * @param[in]  x_index: the leaf's index
 * @param[in] w_leaves: the address of the tree's nodes
 * @param[in,out] x_in: DMEM address of the path; left just past it
 *
 * clobbered: x5, x_index, w0 to w2, w_level, w_adrs, w_node, FG0, the sponge
 */
climb_path:
  bn.mov   w_level, w_leaves
  loop     x11
    bn.ld    w2, 0(x_in++)
    andi     x5, x_index, 1
    go_to_parent
    bne      x5, x0, 1f
    take_hash w_node
    start_hash w_adrs, w_node, w2
    jal      x0, 2f
1:
    take_hash w_node
    start_hash w_adrs, w2, w_node
2:
    nop
  endloop
  ret

/**
 * Start T of the values in `ends`. Constant time.
 *
 * @param[in]    x11: how many there are, at least 2
 * @param[in] w_adrs: the address
 *
 * clobbered: x5, x10, w0, w1, the sponge
 */
compress_ends:
  la       x10, ends
  begin_hash w_adrs
  srli     x5, x11, 1
  loop     x5
    bn.ld    w0, 0(x10++)
    bn.ld    w1, 0(x10++)
    kc.absorbn w0, x_n
    kc.absorbn w1, x_n
  endloop
  andi     x5, x11, 1
  beq      x5, x0, 1f
  bn.ld    w0, 0(x10)
  kc.absorbn w0, x_n
1:
  kc.pad   SHAKE_PAD
  ret
