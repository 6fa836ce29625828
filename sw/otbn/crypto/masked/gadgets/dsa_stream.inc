/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* What ML-DSA's gadgets have in common.

   An address names share 0 of a value, and share 1 lies SHARE_1 bytes from it; the application
   defines that. A gadget expects no share in any register or buffer of the core, and leaves none.
   Late instructions write registers of one bank and prompt ones those of the other, so that
   neither waits. */

.equ w_zero, w0

/* A *pair* is two polynomials with small coefficients, a + 2^PAIR_SHIFT b, worked on as one. */
.equ PAIR_SHIFT, 10

/* The GPR `other` = the address of share 1, given that of share 0. */
.macro other_share other, address
  li       \other, SHARE_1
  add      \other, \other, \address
.endm

/* Put a constant in each lane of a WDR. Changes x5. */
.macro splat wdr, value
  li       x5, \value
  bn.broadcast \wdr, x5
.endm

/* Pass a polynomial's 32 vectors through the masked adder, with two operations open at all times.
   The three steps are macros, and each gets the same arguments. */
.macro stream prepare, launch, fetch, arguments:vararg
  loopi    2
    \prepare \arguments
    \launch  \arguments
  endloop
  loopi    POLY_ROWS-2
    \prepare \arguments
    \fetch   \arguments
    \launch  \arguments
  endloop
  loopi    2
    \fetch   \arguments
  endloop
.endm
