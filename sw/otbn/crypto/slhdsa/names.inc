/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The constants and named registers of the SLH-DSA application. The calling convention is in
   docs/applications.md.

   A *value* is one of the standard's strings of n bytes. It has a wide register or a row to itself,
   and whatever lies above its n bytes is ignored. So one code serves every n. */

.equ W,          16   /* the Winternitz parameter: a chain has W - 1 steps */
.equ LG_W,       4
.equ LEN2,       3    /* digits of the checksum */
.equ MAX_N,      32
.equ MAX_LEN,    2 * MAX_N + LEN2
.equ MAX_K,      35
.equ MAX_HEIGHT, 14

/* Fixed once the mode word has been read. */
.equ x_mode,   x2
.equ x_set,    x3    /* the address of the parameter set's record; not to be used after a pause */
.equ x_n,      x4
.equ x_len,    x8
.equ x_hp,     x9    /* h', the height of an XMSS tree */
.equ x_d,      x16
.equ x_a,      x17
.equ x_k,      x18
.equ x_twice,  x19   /* not 0 for OP_SIGN_TWICE */
.equ x_part_rows, x31   /* how much of `part` and `sig` the set uses */

/* Cursors over rows of values. */
.equ x_in,     x20   /* the signature's next value to read */
.equ x_out,    x21   /* and to write */

/* Where the work is in the hypertree, and in one of its trees. */
.equ x_layers, x22   /* layers left */
.equ x_leaf,   x23   /* idx_leaf: the leaf of this XMSS tree that signs */
.equ x_tree,   x24   /* the address of this FORS tree's entry in fors_leaves */
.equ x_height, x25   /* of the next node of an authentication path */
.equ x_index,  x26   /* of the present node, among those of its height */

/* The state of xmss_node and fors_node: see tree.s. */
.equ x_next,   x27   /* the index of the next leaf */
.equ x_done,   x28   /* leaves begun */
.equ x_merges, x29   /* how many nodes the present leaf completes */
.equ x_stack,  x30   /* the address of node_stack's entry for the present node's height */

/* The key and the randomness. The secret ones are never in DMEM during a pause. */
.equ w_sk_seed,  w4
.equ w_sk_prf,   w5
.equ w_pk_seed,  w6
.equ w_pk_root,  w7
.equ w_opt_rand, w8
.equ w_r,        w9

/* Constants. */
.equ w_n_bytes,   w10   /* all ones in the low n bytes */
.equ w_one,       w11
.equ w_odd_bytes, w12   /* all ones in bytes 29 and 31 */

/* Addresses (ADRS), each with more fields set than the one that it is made from. */
.equ w_tree,     w13   /* the layer and the XMSS tree */
.equ w_key_pair, w14   /* and the key pair */
.equ w_chain,    w15   /* and a chain */
.equ w_leaves,   w16   /* the type of a tree's nodes, at height 0 */
.equ w_level,    w17   /* the same at the present height */
.equ w_prf,      w18   /* what PRF's address has in place of a leaf's or a chain's */
.equ w_adrs,     w19   /* the complete address of a hash */

/* For wots_pairs.s. */
.equ w_adrs_b, w20
.equ w_head,   w21

.equ w_node,   w22   /* the result of a hash */
.equ w_signed, w23   /* the root that the next layer signs, as the signer has it */
.equ w_root,   w24   /* the same, as the verifier has it */

/* Seven registers, for the sponge of the other hash while two take the same message. */
.equ w_sponge, w25
