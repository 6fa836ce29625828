/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Choosing the parameter set. Needs the application's `bad_mode`. */

/**
 * Set the registers that describe a parameter set, or refuse the mode if there is none.
 *
 * @param[in] x_k: the standard's k
 *
 * clobbered: x5, x_set, x_l, x_set_44, x_eta_4, x_w_end, x_vector
 */
select_set:
  la       x_set, parameter_sets
  addi     x_set_44, x0, 1
  addi     x_eta_4, x0, 0
  addi     x5, x0, 4
  beq      x_k, x5, 1f
  addi     x_set, x_set, SET_BYTES
  addi     x_set_44, x0, 0
  addi     x_eta_4, x0, 1
  addi     x5, x0, 6
  beq      x_k, x5, 1f
  addi     x_set, x_set, SET_BYTES
  addi     x_eta_4, x0, 0
  addi     x5, x0, 8
  bne      x_k, x5, bad_mode
1:
  lw       x_l, SET_L(x_set)
  la       x_w_end, w_vector
  slli     x5, x_k, 10   /* times POLY_BYTES */
  add      x_w_end, x_w_end, x5
  la       x_vector, work
  slli     x5, x_l, 10
  sub      x_vector, x_vector, x5
  ret
