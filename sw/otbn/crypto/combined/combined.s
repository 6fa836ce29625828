/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* ML-KEM and ML-DSA in one image, for firmware that alternates between them and would otherwise
   pay for a reload each time. Each is assembled on its own, as it is for its own image. */

.include "abi.inc"

.section .text.start

/**
 * Take COMBINED_MLDSA out of the mode word, and start the application that it selects.
 */
  la       x5, mode
  lw       x6, 0(x5)
  li       x7, COMBINED_MLDSA
  and      x7, x6, x7
  xor      x6, x6, x7
  sw       x6, 0(x5)
  bne      x7, x0, 1f
  jal      x0, mlkem_start
1:
  jal      x0, mldsa_start
