/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

.include "names.inc"

/* Multiply x3 by 2^DOUBLINGS. */
.globl scale
scale:
  loopi DOUBLINGS
    add   value, value, value
  endloop
  ret
