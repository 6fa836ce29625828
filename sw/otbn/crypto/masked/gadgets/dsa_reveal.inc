/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Revealing a polynomial that is in shares modulo q, or some bits of it. */

.equ w_term_1,   w1
.equ w_term_0,   w2
.equ w_factor,   w3
.equ w_negated,  w5
.equ w_offset,   w6
.equ w_revealed, w9

.macro reveal_prepare mark, width
  bn.ld    w_term_1, SHARE_1(x10)
  bn.qmul.dsa w_term_1, w_term_1, w_negated
  clear_read
  bn.ld    w_term_0, 0(x10++)
  bn.qmul.dsa w_term_0, w_term_0, w_factor
  bn.qadd.dsa w_term_0, w_term_0, w_offset
  clear_read
.endm

.macro reveal_launch mark, width
  sec.put  w_term_0, w_zero
  gap
  \mark
  sec.subq.dsa.join w_zero, w_term_1
.endm

.macro reveal_fetch mark, width
  sec.get.s1 w_revealed
  .if \width == 32
    bn.st    w_revealed, 0(x11++)
  .else
    bn.stp.8s w_revealed, \width, x11++
  .endif
.endm

/**
 * Reveal the low `width` bits of each coefficient of factor * f + offset mod q, and pack them. A
 * width of 32 gives a polynomial, which may replace share 0 of f. Constant time.
 *
 * @param[in]   \mark: a macro that holds the `reveal` mark
 * @param[in,out] x10: DMEM address of f; left just past it
 * @param[in,out] x11: DMEM address for the result; left just past it
 * @param[in]     x12: the factor, from 1 to q - 1
 * @param[in]     x13: the offset, below q
 *
 * clobbered: x5, x10, x11, w0 to w15, TW, SB
 */
.macro dsa_reveal mark, width
  li       x5, (1<<\width)-1
  csrrw    x0, sec_join_mask, x5
  li       x5, Q
  sub      x5, x5, x12
  bn.broadcast w_negated, x5
  bn.broadcast w_factor, x12
  bn.broadcast w_offset, x13
  bn.broadcast w_zero, x0
  stream   reveal_prepare, reveal_launch, reveal_fetch, \mark, \width
  sec.clear low
.endm
