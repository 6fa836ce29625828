/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Keys: slh_keygen_internal, Algorithm 18, and where a private key comes from. */

/* Go to `label` if the mode word has this source of the key. Changes x5 and x6. */
.macro branch_on_key source, label
  li       x5, KEY_MASK
  and      x6, x_mode, x5
  li       x5, \source
  beq      x6, x5, \label
.endm

/* Put values into `part`, and their byte string into a buffer of the host's. */
.macro write_values buffer, values:vararg
  la       x10, part
  .set .Lcount, 0
  .irp value, \values
    bn.st    \value, 0(x10++)
    .set .Lcount, .Lcount + 1
  .endr
  addi     x11, x0, .Lcount
  la       x12, \buffer
  jal      x1, pack_values
.endm

.text

/**
 * OP_KEYGEN. Only the public half of a sideloaded key comes out.
 */
.type keygen, @function
keygen:
  branch_on_key KEY_DEFAULT, 1f
  jal      x1, take_seeds
  jal      x0, 2f
1:
  .irp seed, w_sk_seed, w_sk_prf, w_pk_seed
    bn.wsrr  \seed, rnd
  .endr
  jal      x1, erase_secret_inputs
2:
  jal      x1, make_public_key
  branch_on_key KEY_SIDELOAD, 3f
  write_values sk, w_sk_seed, w_sk_prf, w_pk_seed, w_pk_root
3:
  addi     x12, x0, STATUS_OK
  jal      x0, finish_scratch

/**
 * OP_CHECK_PRIVATE: PK.root follows from the seeds.
 */
.type check_private, @function
check_private:
  jal      x1, take_private_key
  jal      x1, top_root
  bn.mov   w0, w_node
  bn.mov   w1, w_pk_root
  addi     x10, x0, STATUS_BAD_KEY
  jal      x1, require_equal
  addi     x10, x0, STATUS_OK
  jal      x0, finish

/**
 * Compute PK.root from the seeds, and write `pk`. Constant time.
 *
 * @param[out] w_pk_root: PK.root
 *
 * clobbered: x5, x10 to x12, x_leaf, x_index to x_stack, w0 to w3, w_one to w_node, FG0, the sponge
 */
make_public_key:
  jal      x1, top_root
  bn.mov   w_pk_root, w_node
  public   w_pk_seed, "this is the public key"
  public   w_pk_root, "this is the public key"
  write_values pk, w_pk_seed, w_pk_root
  ret

/**
 * The root of the tree on layer d - 1. Constant time.
 *
 * @param[out] w_node: the root
 *
 * clobbered: x5, x10, x11, x_leaf, x_index to x_stack, w0 to w3, w_one to w_head, FG0, the sponge
 */
top_root:
  la       x10, position
  bn.broadcast w0, x0
  bn.st    w0, 0(x10)
  addi     x5, x_d, -1
  sw       x5, POSITION_LAYER(x10)
  jal      x1, enter_position
  jal      x0, xmss_root

/**
 * Move SK.seed, SK.prf and PK.seed into their registers, from the host or the key manager, as the
 * mode word says. No secret stays in DMEM.
 *
 * clobbered: x5, x6, x10 to x12, w0 to w3, w_sk_seed to w_pk_seed, FG0, the sponge
 */
take_seeds:
  branch_on_key KEY_SEED, 1f
  addi     x10, x_set, SET_LABEL
  jal      x1, sideload_start
  la       x10, sideloaded_seeds
  .irp row, 0, 1, 2
    kc.squeeze w0, 32
    bn.st    w0, 32*\row(x10)
  .endr
  jal      x0, 2f
1:
  la       x10, seed
2:
  addi     x11, x0, 3
  jal      x1, unpack_values
  jal      x0, .Lload_seeds

/**
 * Move the host's private key into its registers. No secret stays in DMEM.
 *
 * clobbered: x5, x6, x10 to x12, w0 to w3, w_sk_seed to w_pk_root
 */
take_private_key:
  la       x10, sk
  addi     x11, x0, 4
  jal      x1, unpack_values
  la       x10, part
  bn.ld    w_pk_root, 3*32(x10)
.Lload_seeds:
  la       x10, part
  bn.ld    w_sk_seed, 0(x10)
  bn.ld    w_sk_prf, 32(x10)
  bn.ld    w_pk_seed, 2*32(x10)
  addi     x11, x0, KEY_ROWS
  jal      x1, erase_rows
  jal      x0, erase_secret_inputs
