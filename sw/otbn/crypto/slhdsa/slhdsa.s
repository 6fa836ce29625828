/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The SLH-DSA application (FIPS 205): every operation on the six SHAKE parameter sets, chosen by
   the mode word. docs/slhdsa.md describes its interface. Algorithm and line numbers are the
   standard's. */

.include "abi.inc"
.include "common/buffers.inc"
.include "common/constants.inc"
.include "common/mode.inc"
.include "common/public.inc"
.include "common/twice.inc"
.include "common/unroll.inc"
.include "slhdsa/names.inc"
.include "common/erase.s"
.include "common/sponge.s"
.include "common/message.s"
.include "common/prefix.s"
.include "common/sideload.s"
.include "slhdsa/params.s"
.include "slhdsa/memory_map.s"
.include "slhdsa/hash.inc"
.include "slhdsa/values.s"
.include "slhdsa/parts.s"
.include "slhdsa/digest.s"
.include "slhdsa/position.s"
.include "slhdsa/tree.s"
.include "slhdsa/wots.s"
.include "slhdsa/wots_pairs.s"
.include "slhdsa/xmss.s"
.include "slhdsa/fors.s"
.include "slhdsa/keygen.s"
.include "slhdsa/sign.s"
.include "slhdsa/verify.s"

.macro load_parameter register, offset
  lw       \register, \offset(x_set)
.endm

.section .text.start

/**
 * Read the mode word and run its operation, which ends at `finish`.
 */
.globl slhdsa_start
slhdsa_start:
  la       x5, mode
  lw       x_mode, 0(x5)
  check_mode_fields
  /* There is no external mu, and signing has one source of randomness. */
  .irp together, MSG_MU, RANDOM_GIVEN|RANDOM_NONE
    li       x5, \together
    and      x6, x_mode, x5
    beq      x6, x5, bad_mode
  .endr

  srli     x6, x_mode, SET_SHIFT
  andi     x6, x6, SET_MASK>>SET_SHIFT
  addi     x6, x6, -SET_SLH_SHAKE_128S
  addi     x5, x0, SETS
  bgeu     x6, x5, bad_mode
  la       x_set, parameter_sets
  slli     x6, x6, 5
  unroll   i, SET_BYTES/32, add x_set, x_set, x6
  each_parameter load_parameter
  bn.ld    w_n_bytes, SET_N_BYTES(x_set)

  andi     x6, x_mode, OP_MASK
  operation OP_VERIFY, verify, MESSAGE_FLAGS
  operation OP_KEYGEN, keygen, KEY_MASK
  operation OP_SIGN, sign, SIGN_FLAGS
  operation OP_SIGN_TWICE, sign_twice, SIGN_FLAGS
  operation OP_CHECK_PRIVATE, check_private, 0

/* Whatever the host meant, its inputs go: erase as much as the largest set has. */
bad_mode:
  jal      x1, erase_public_key
  addi     x_part_rows, x0, PART_ROWS + SPARE_ROWS
  addi     x10, x0, STATUS_BAD_MODE
  /* Falls through. */

/**
 * Erase the inputs and all the scratch that the set uses, and end the run.
 *
 * @param[in] x10: the status
 */
.type finish, @function
finish:
  addi     x12, x10, 0
  jal      x1, erase_secret_inputs
  la       x10, ctx
  addi     x11, x_part_rows, MESSAGE_ROWS
  jal      x1, erase_rows
  la       x5, mode
  bn.st    w0, 0(x5)
/* The same without the inputs, and with the status in x12. */
finish_scratch:
  la       x10, scratch_start
  addi     x11, x_part_rows, ROWS_BEFORE_PART
  jal      x1, erase_rows
  la       x5, status
  sw       x12, 0(x5)
  ecall

/**
 * Erase `rnd` and `sk`, and so `seed`.
 *
 * clobbered: x10, x11, w0
 */
erase_secret_inputs:
  la       x10, rnd
  addi     x11, x0, SECRET_ROWS
  jal      x0, erase_rows

/**
 * Erase `pk`.
 *
 * clobbered: x10, x11, w0
 */
erase_public_key:
  la       x10, pk
  addi     x11, x0, PK_ROWS
  jal      x0, erase_rows
