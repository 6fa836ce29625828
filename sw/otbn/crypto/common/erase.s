/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Erasing DMEM. */

.text

/**
 * Overwrite rows with zeros.
 *
 * @param[in,out] x10: DMEM address; left just past the rows
 * @param[in]     x11: number of rows, at least 1
 * @param[out]     w0: zero
 *
 * clobbered: x10, w0
 */
erase_rows:
  bn.broadcast w0, x0
  loop     x11
    bn.st    w0, 0(x10++)
  endloop
  ret
