/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The ML-DSA application (FIPS 204): every operation on every parameter set, chosen by the mode
   word. docs/mldsa.md describes its interface. Algorithm and line numbers are the standard's. */

.include "abi.inc"
.include "common/buffers.inc"
.include "common/constants.inc"
.include "common/low_memory.inc"
.include "common/mode.inc"
.include "common/ntt.inc"
.include "common/public.inc"
.include "common/twice.inc"
.include "common/unroll.inc"
.include "common/erase.s"
.include "common/sponge.s"
.include "common/message.s"
.include "common/sideload.s"
.include "mldsa/names.inc"
.include "mldsa/params.s"
.include "mldsa/memory_map.s"
.include "mldsa/poly.s"
.include "mldsa/packing.s"
.include "mldsa/sampling.s"
.include "mldsa/challenge.s"
.include "mldsa/matrix.s"
.include "mldsa/rows.s"
.include "mldsa/hash.s"
.include "mldsa/keygen.s"
.include "mldsa/check.s"
.include "mldsa/encrypted_key.s"
.include "mldsa/hints.s"
.include "mldsa/sign.s"
.include "mldsa/confirm.s"
.include "mldsa/signature.s"
.include "mldsa/use_hints.s"
.include "mldsa/verify.s"
.include "mldsa/mu.s"
.include "common/end_of_tables.inc"

.section .text.start

/**
 * Read the mode word and run its operation, which ends at `finish` or `report`.
 */
.globl mldsa_start
mldsa_start:
  la       x5, mode
  lw       x_mode, 0(x5)
  check_mode_fields
  srli     x_k, x_mode, SET_SHIFT
  andi     x_k, x_k, SET_MASK>>SET_SHIFT
  jal      x1, select_set

  andi     x6, x_mode, OP_MASK
  operation OP_VERIFY, verify, MESSAGE_FLAGS
  operation OP_KEYGEN, keygen, KEY_MASK
  operation OP_SIGN, sign, KEY_MASK|RANDOM_GIVEN|MESSAGE_FLAGS
  operation OP_CHECK_PRIVATE, check_private, 0

/* Whatever the host meant, its inputs go: erase as much as the largest set has. */
bad_mode:
  la       x10, seed
  addi     x11, x0, 2 + MAX_SK_ROWS + MAX_PK_BYTES / 32 + 2 + MESSAGE_ROWS
  jal      x1, erase_rows
  addi     x10, x0, STATUS_BAD_MODE
  jal      x0, report

/**
 * Erase the inputs and all the scratch that the operation and its set use, and end the run.
 *
 * @param[in] x10: the status
 */
.type finish, @function
finish:
  addi     x12, x10, 0
  jal      x1, erase_secret_inputs
  andi     x5, x_mode, OP_MASK
  addi     x5, x5, -OP_VERIFY
  beq      x5, x0, finish_verify
/* The same without the secret inputs, and with the status in x12. */
finish_scratch:
  la       x10, c_tilde
  bn.broadcast w0, x0
  bn.st    w0, 0(x10)
  bn.st    w0, 32(x10)
  lw       x11, SET_CACHED(x_set)
  add      x11, x11, x_k
  la       x10, w_vector
  slli     x11, x11, 5
  jal      x1, erase_rows
  /* The vector, and `work` after it. */
  addi     x10, x_vector, 0
  addi     x11, x_l, 1
  slli     x11, x11, 5
  jal      x1, erase_rows
/* The same without `c_tilde` and scratch. */
finish_message:
  la       x10, ctx
  addi     x11, x0, MESSAGE_ROWS
  jal      x1, erase_rows
  la       x5, ctx_len
  sw       x0, 0(x5)
  sw       x0, 4(x5)   /* msg_len */
  addi     x10, x12, 0
  /* Falls through. */

/**
 * End the run.
 *
 * @param[in] x10: the status
 */
report:
  la       x5, status
  sw       x10, 0(x5)
  ecall

.include "mldsa/select_set.s"

/**
 * Erase `pk`.
 *
 * clobbered: x10, x11, w0
 */
erase_public_key:
  la       x10, pk
  lw       x11, SET_PK_BYTES(x_set)
  srli     x11, x11, 5
  jal      x0, erase_rows

/**
 * Erase `seed`, `rnd` and `sk`, which is also `sig`.
 *
 * clobbered: x10, x11, w0
 */
erase_secret_inputs:
  la       x10, seed
  lw       x11, SET_SK_ROWS(x_set)
  addi     x11, x11, 2
  jal      x0, erase_rows
