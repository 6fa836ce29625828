/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Signing: slh_sign_internal, Algorithm 19, with ht_sign, Algorithm 12.

   The standard has each part signed, and then takes the next message from it as a verifier would.
   Here the two roles keep apart: the signer has `signer_position` and w_signed, and the verifier
   `position` and w_root. In OP_SIGN the signer copies the verifier's root. In OP_SIGN_TWICE it
   computes its own from the whole tree, so a fault in either role makes the two differ.

   The signer enters its position afresh for that. Otherwise one wrong address could spoil the
   authentication path and the whole tree alike, and the verifier would follow the path. */

.equ SIGN_FLAGS, KEY_MASK | RANDOM_GIVEN | RANDOM_NONE | MESSAGE_FLAGS

/* Go to `label` if the mode word lacks a flag. Changes x5. */
.macro branch_unless flag, label
  li       x5, \flag
  and      x5, x_mode, x5
  beq      x5, x0, \label
.endm

.macro confirm_parameter register, offset
  lw       x5, \offset(x_set)
  bne      x5, \register, finish
.endm

.text

/**
 * OP_SIGN_TWICE. Both roles rely on the parameters, so those are read twice too.
 */
.type sign_twice, @function
sign_twice:
  addi     x10, x0, STATUS_FAULT
  each_parameter confirm_parameter
  addi     x_twice, x0, 1
  jal      x0, 1f

/**
 * OP_SIGN.
 */
.type sign, @function
sign:
  addi     x_twice, x0, 0
1:
  jal      x1, take_signing_inputs
  jal      x1, randomize_and_digest
  jal      x1, split_digest

  /* Any indices are safe to share, but the layer is not: each role has its own zero for that. */
  la       x10, signer_position
  bn.broadcast w0, x0
  bn.st    w0, 0(x10)
  .irp word, POSITION_TREE_HIGH, POSITION_TREE_LOW, POSITION_LEAF
    lw       x5, position-signer_position+\word(x10)
    sw       x5, \word(x10)
  .endr

  la       x_out, part
  bn.st    w_r, 0(x_out++)
  jal      x1, send_part

  /* SIG_FORS. */
  la       x10, signer_position
  jal      x1, enter_position
  jal      x1, fors_sign
  beq      x_twice, x0, 2f
  la       x10, signer_position
  jal      x1, enter_position
  jal      x1, fors_pk_gen
  bn.mov   w_signed, w_node
2:
  la       x_in, part
  jal      x1, verify_fors
  jal      x1, send_checked_part

  /* SIG_XMSS, for each layer. */
  addi     x_layers, x_d, 0
.Lsign_layer:
  la       x10, signer_position
  jal      x1, enter_position
  jal      x1, xmss_sign
  addi     x5, x0, 1
  beq      x_layers, x5, .Lsign_top
  la       x10, signer_position
  jal      x1, enter_layer
  beq      x_twice, x0, 3f
  jal      x1, xmss_root
  bn.mov   w_signed, w_node
3:
  la       x_in, part
  jal      x1, verify_layer
  jal      x1, send_checked_part
  addi     x_layers, x_layers, -1
  jal      x0, .Lsign_layer

  /* The top tree's root is in the key, so there is no need to compute it twice. */
.Lsign_top:
  la       x_in, part
  jal      x1, verify_layer
  bn.mov   w0, w_root
  bn.mov   w1, w_pk_root
  addi     x10, x0, STATUS_BAD_KEY
  jal      x1, require_equal
  jal      x1, send_part
  addi     x10, x0, STATUS_OK
  jal      x0, finish

/**
 * Send a part, unless the signer and the verifier have different roots for it.
 *
 * clobbered: x5 to x7, x10 to x12, x_out, w0 to w2, w_signed, FG0
 */
send_checked_part:
  bne      x_twice, x0, 1f
  bn.mov   w_signed, w_root
1:
  bn.mov   w0, w_signed
  bn.mov   w1, w_root
  addi     x10, x0, STATUS_FAULT
  jal      x1, require_equal
  jal      x0, send_part

/**
 * Move the private key and opt_rand into their registers, from where the mode word says. No secret
 * stays in the host's half of DMEM.
 *
 * clobbered: x5, x6, x10 to x12, x_leaf, x_index to x_stack, w0 to w_opt_rand, w_one to w_node,
 *            FG0, the sponge
 */
take_signing_inputs:
  branch_unless RANDOM_GIVEN, 1f
  la       x5, rnd
  bn.ld    w_opt_rand, 0(x5)
1:
  li       x5, RANDOM_GIVEN | RANDOM_NONE
  and      x5, x_mode, x5
  bne      x5, x0, 2f
  bn.wsrr  w_opt_rand, rnd
2:
  branch_on_key KEY_DEFAULT, 3f
  jal      x1, take_seeds
  jal      x1, make_public_key
  jal      x0, 4f
3:
  jal      x1, take_private_key
4:
  branch_unless RANDOM_NONE, 5f
  bn.mov   w_opt_rand, w_pk_seed
5:
  ret
