/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Masked ML-DSA (FIPS 204): key generation and signing on every parameter set, with each secret in
   two shares. docs/masked_mldsa.md describes its interface. Algorithm and line numbers are the
   standard's. Between routines, no register or buffer of the core holds a share. */

.include "abi.inc"
.include "masked/common/shares.inc"
.include "common/buffers.inc"
.include "common/constants.inc"
.include "common/mode.inc"
.include "common/ntt.inc"
.include "common/public.inc"
.include "common/twice.inc"
.include "common/unroll.inc"
.include "mldsa/names.inc"
.include "masked/mldsa/names.inc"
.include "common/erase.s"
.include "common/sponge.s"
.include "common/message.s"
.include "common/sideload.s"
.include "masked/common/sponge.inc"
.include "masked/common/sideload.s"
.include "mldsa/params.s"
.include "masked/mldsa/memory_map.s"

/* What is linear or public is the unmasked application's. */
.include "mldsa/poly.s"
.include "mldsa/packing.s"
.include "mldsa/challenge.s"
.include "mldsa/rows.s"
.include "mldsa/hash.s"
.include "mldsa/confirm.s"
.include "mldsa/signature.s"
.include "mldsa/hints.s"
.include "mldsa/mu.s"
.include "mldsa/select_set.s"

.include "masked/gadgets/dsa_stream.inc"
.include "masked/gadgets/dsa_reveal.inc"
.include "masked/gadgets/dsa_unpack.s"
.include "masked/gadgets/dsa_high_bits.s"
.include "masked/gadgets/dsa_range.s"
.include "masked/gadgets/dsa_response.s"
.include "masked/gadgets/dsa_squeeze.s"
.include "masked/gadgets/dsa_bounded.s"

.include "masked/mldsa/matrix.s"
.include "masked/mldsa/expand_s.s"
.include "masked/mldsa/sign.s"
.include "masked/mldsa/response.s"
.include "masked/mldsa/keygen.s"
.include "masked/mldsa/keys.s"

.data
.org DATA_BYTES

.section .text.start

/**
 * Read the mode word and run its operation, which ends at `finish` or `succeed`.
 */
.globl mldsa_masked_start
mldsa_masked_start:
  mk.init
  clear_all
  addi     x_side, x0, 0
  la       x5, mode
  lw       x_mode, 0(x5)
  check_mode_fields
  srli     x_k, x_mode, SET_SHIFT
  andi     x_k, x_k, SET_MASK>>SET_SHIFT
  jal      x1, select_set

  /* A sideloaded key has no shares for the host to store. */
  li       x5, KEY_SIDELOAD|KEY_REFRESH
  and      x6, x_mode, x5
  beq      x6, x5, bad_mode
  andi     x6, x_mode, OP_MASK
  operation OP_KEYGEN, keygen, KEY_MASK
  operation OP_SIGN, sign, KEY_MASK|KEY_REFRESH|RANDOM_GIVEN|MESSAGE_FLAGS

bad_mode:
  addi     x10, x0, STATUS_BAD_MODE
  /* Falls through. */

/**
 * Erase everything, and end the run.
 *
 * @param[in] x10: the status
 */
.type finish, @function
finish:
  addi     x15, x10, 0
  addi     x_keep, x0, 0
  erase    w_vector_s1, W_ROWS
  jal      x0, .Lend

/**
 * The same with STATUS_OK, but leave the outputs in w_vector_s1, and add the secrets in x_keep.
 */
.type succeed, @function
succeed:
  addi     x15, x0, STATUS_OK
.Lend:
  erase    stream_s1, STREAM_ROWS
  erase    operand_s1, POLY_ROWS+MESSAGE_ROWS
  erase    stream_seed, SCRATCH_ROWS-KEY_ROWS
  jal      x1, give_secrets
  erase    key_seed, KEY_ROWS
  la       x5, mode
  sw       x0, ctx_len-mode(x5)
  sw       x0, msg_len-mode(x5)
  sw       x15, status-mode(x5)
  ecall
