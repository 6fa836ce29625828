/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The parts of the entry point that the masked image has too. */

/* Set the registers that depend on the mode word, and x6 to its operation. */
.macro read_mode
  la       x5, mode
  lw       x5, 0(x5)
  andi     x6, x5, OP_MASK
  srli     x_k, x5, SET_SHIFT
  andi     x_k, x_k, SET_MASK >> SET_SHIFT
  li       x7, ~(SET_MASK | OP_MASK)
  and      x_options, x5, x7
  addi     x_two, x0, 2
  addi     x_four, x0, 4
  bltu     x_k, x_two, bad_mode
  bltu     x_four, x_k, bad_mode

  slli     x5, x_k, 7
  slli     x_vector_bytes, x_k, 8
  add      x_vector_bytes, x_vector_bytes, x5
  la       x_tables, tables
  la       x_secrets, secrets
  slli     x5, x_k, 9   /* the plain half: k polynomials of 512 bytes */
  add      x5, x5, x_secrets
  addi     x_twisted_base, x5, FACTOR
.endm

/* Run the operation in x6. Falls through if there is no such one. */
.macro run_operation
  addi     x5, x0, OP_KEYGEN
  beq      x6, x5, keygen
  addi     x5, x0, OP_ENCAPS
  beq      x6, x5, encaps
  addi     x5, x0, OP_DECAPS
  beq      x6, x5, decaps
  bne      x_options, x0, bad_mode
  addi     x5, x0, OP_CHECK_PUBLIC
  beq      x6, x5, check_public
  addi     x5, x0, OP_CHECK_PRIVATE
  beq      x6, x5, check_private
.endm

/* Report a bad mode; and the labels at which operations end. */
.macro end_run
  addi     x10, x0, STATUS_BAD_MODE
  jal      x0, report

succeed:
  addi     x10, x0, STATUS_OK
/* End the run, with the status in x10. */
report:
  la       x5, status
  sw       x10, 0(x5)
  ecall
.endm
