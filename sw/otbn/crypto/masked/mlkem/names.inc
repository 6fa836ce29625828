/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* What masked ML-KEM adds to mlkem/names.inc. */

/* Share 1 of everything lies this far after share 0, so one address serves for both. */
.equ SHARE,   0x2000
.equ x_share, x9  /* holds SHARE; this image has no x_stream_copy */

.equ UNPACKED, 32 * VECTORS  /* a polynomial that is not packed */
