/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Between the standard's byte strings, in which values follow one another, and rows of one value
   each. All of it takes constant time. */

/* Go to one of two labels if n is 16 or 24. Changes x5. */
.macro branch_on_n if_16, if_24
  addi     x5, x0, 24
  bltu     x_n, x5, \if_16
  beq      x_n, x5, \if_24
.endm

/* Loop over x11 values, in groups of 2^log. Changes x5. */
.macro loop_over_groups log
  addi     x5, x11, (1<<\log)-1
  srli     x5, x5, \log
  loop     x5
.endm

/* The host has written no rows after the string at x10, so write the two that may be read. Each
   group of 2^log values takes one row less than it has values. Changes x6 and w0. */
.macro define_spare_rows log
  srli     x6, x11, \log
  sub      x6, x11, x6
  slli     x6, x6, 5
  add      x6, x6, x10
  bn.broadcast w0, x0
  bn.st    w0, 0(x6)
  bn.st    w0, 32(x6)
.endm

.text

/**
 * Give each value of a byte string a row in `part`. Up to SPARE_ROWS more rows are written.
 *
 * @param[in] x10: DMEM address of the string. SPARE_BYTES after its last row may be set to 0
 * @param[in] x11: the number of values, at least 1
 *
 * clobbered: x5, x6, x10, x12, w0 to w3
 */
unpack_values:
  la       x12, part
  branch_on_n 1f, 2f
  jal      x0, copy_values
1:
  define_spare_rows 1
  bn.ld    w0, 0(x10++)
  loop_over_groups 1
    bn.rshi  w1, w0, w0 >> 128
    bn.st    w0, 0(x12++)
    bn.ld    w0, 0(x10++)
    bn.st    w1, 0(x12++)
  endloop
  ret
2:
  define_spare_rows 2
  loop_over_groups 2
    bn.ld    w0, 0(x10++)
    bn.ld    w1, 0(x10++)
    bn.ld    w2, 0(x10++)
    bn.st    w0, 0(x12++)
    bn.rshi  w3, w1, w0 >> 192
    bn.st    w3, 0(x12++)
    bn.rshi  w3, w2, w1 >> 128
    bn.st    w3, 0(x12++)
    bn.rshi  w3, w2, w2 >> 64
    bn.st    w3, 0(x12++)
  endloop
  ret

/**
 * Join the first values of `part` into a byte string. Zeros follow it, to the end of its last row
 * and for up to SPARE_BYTES more.
 *
 * @param[in] x11: the number of values, at least 1
 * @param[in] x12: DMEM address for the string
 *
 * clobbered: x5, x10, x12, w0 to w2
 */
pack_values:
  la       x10, part
  slli     x5, x11, 5
  add      x5, x5, x10
  bn.broadcast w0, x0
  unroll   i, SPARE_ROWS, bn.st w0, 0(x5++)
  branch_on_n 1f, 2f
copy_values:
  loop     x11
    bn.ld    w0, 0(x10++)
    bn.st    w0, 0(x12++)
  endloop
  ret
1:
  loop_over_groups 1
    bn.ld    w0, 0(x10++)
    bn.ld    w1, 0(x10++)
    bn.trn1.2q w2, w0, w1
    bn.st    w2, 0(x12++)
  endloop
  ret
2:
  loop_over_groups 2
    bn.ld    w1, 0(x10++)
    .irp taken, 64, 128, 192
      bn.lshi  w0, w1, w1 << 64
      bn.ld    w1, 0(x10++)
      bn.rshi  w2, w1, w0 >> \taken
      bn.st    w2, 0(x12++)
    .endr
  endloop
  ret

/**
 * End the run unless two values are equal.
 *
 * @param[in] w0, w1: the values
 * @param[in]    x10: the status if they differ
 * @param[out]    x5: FLAG_Z, from the comparison
 *
 * clobbered: w0, FG0
 */
require_equal:
  bn.xor   w0, w0, w1
  bn.and   w0, w0, w_n_bytes
  csrrs    x5, fg0, x0
  andi     x5, x5, FLAG_Z
  public   x5, "the verdict of a check"
  beq      x5, x0, finish
  ret
