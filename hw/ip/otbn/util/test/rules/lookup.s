/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Load through a pointer from DMEM, which the constant-time check takes for a secret. */
  lw    x2, 0(x0)
  lw    x3, 0(x2)
  ecall
