/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The SHAKE parameter sets of FIPS 205, Table 2. */

/* Where each value stands in a parameter set's record. */
.equ SET_N,         0
.equ SET_LEN,       4
.equ SET_HP,        8
.equ SET_D,         12
.equ SET_A,         16
.equ SET_K,         20
.equ SET_PART_ROWS, 24
.equ SET_N_BYTES,   32   /* for w_n_bytes */
.equ SET_LABEL,     64
.equ SET_BYTES,     96
.equ SETS,          SET_SLH_SHAKE_256F - SET_SLH_SHAKE_128S + 1

.macro parameter_set name, n, d, hp, a, k
  .if \k > MAX_K || \a > MAX_HEIGHT || \k * (\a + 1) > PART_ROWS
    .error "the buffers are too small"
  .endif
  .word \n, 8 * \n / LG_W + LEN2, \hp, \d, \a, \k
  .word \k * (\a + 1) + SPARE_ROWS   /* SIG_FORS is the largest part */
  .balign 32, 0
  .fill \n, 1, 0xff
  sideload_label SLH-DSA-SHAKE-\name
.endm

.equ PART_ROWS, MAX_PART / MAX_N

.data
.balign 32
parameter_sets:
  /*            name  n   d   h' a   k */
  parameter_set 128s, 16, 7,  9, 12, 14
  parameter_set 128f, 16, 22, 3, 6,  33
  parameter_set 192s, 24, 7,  9, 14, 17
  parameter_set 192f, 24, 22, 3, 8,  33
  parameter_set 256s, 32, 8,  8, 14, 22
  parameter_set 256f, 32, 17, 4, 9,  35

/* Assemble `body` with the register and the record's offset of each number of a set. */
.macro each_parameter body
  \body    x_n, SET_N
  \body    x_len, SET_LEN
  \body    x_hp, SET_HP
  \body    x_d, SET_D
  \body    x_a, SET_A
  \body    x_k, SET_K
  \body    x_part_rows, SET_PART_ROWS
.endm
