/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Numbers that all the applications use. */

/* The first byte of FIPS 202's padding, with its domain bits. */
.equ SHA3_PAD,  0x06
.equ SHAKE_PAD, 0x1f

/* Bits of the CSRs fg0 and fg1. */
.equ FLAG_C, 1 << 0
.equ FLAG_Z, 1 << 3
