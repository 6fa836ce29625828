/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* HighBits (Algorithm 37 of FIPS 204) of a polynomial in shares modulo q. Only w1 is revealed.

   With m = (q - 1) / (2 gamma2), HighBits(w) is the quotient of m w + (q - 1) / 2 by q, modulo m.
   Needs dsa_reveal.inc. */

.macro mark_w1
  reveal   "w1, from which the challenge of a pass is hashed"
.endm

.equ w_m,       w3
.equ w_half,    w5
.equ w_gamma2,  w6
.equ w_bias,    w9
.equ w_m_high,  w10
.equ w_both_1,  w12   /* a share's quotient above its remainder */
.equ w_both_0,  w17
.equ w_sum_0,   w18
.equ w_sum_1,   w20
.equ w_wrap_1,  w23
.equ w_wrap_0,  w24
.equ w_high,    w27

/* Divide m x1 by q, for the share x1 in w1. The bias makes the remainders' sum carry at q, and
   takes m from the quotients' sum. */
.macro divide_share_1
  bn.qsub.dsa w2, w1, w_gamma2
  bn.qmul.dsa w1, w1, w_m
  bn.highbits w2, w2, 44
  bn.addv.8s w_both_1, w1, w_bias
  bn.shv.8s w15, w2 << 23
  bn.addv.8s w_both_1, w_both_1, w15
  clear_read
.endm

/* Divide m x0 + (q - 1) / 2 by q, for the share x0 in w4. */
.macro divide_share_0
  bn.qmul.dsa w7, w4, w_m
  bn.highbits w4, w4, 44
  bn.qadd.dsa w7, w7, w_half
  bn.shv.8s w_both_0, w4 << 23
  bn.addv.8s w_both_0, w_both_0, w7
.endm

/* Fetch the sum of vector n, and give it m back if it is negative. Around that, pack vector n - 1,
   start the sum of vector n + 1, and divide share 1 of vector n + 2, where they exist. */
.macro high_bits_step n
  .set .Lfetch, \n >= 0
  .set .Lstart, \n + 1 < POLY_ROWS
  .set .Lahead, \n + 2 < POLY_ROWS
  .if .Lstart
    bn.ld    w4, 0(x10++)
  .endif
  .if .Lfetch
    sec.get.s0 w_sum_0
  .endif
  .if .Lstart
    divide_share_0
    sec.put  w_both_0, w_zero
  .endif
  clear_read
  .if .Lahead
    bn.ld    w1, SHARE_1(x10)
  .endif
  .if .Lfetch
    sec.get.s1 w_sum_1
  .endif
  .if .Lstart
    sec.add  w_zero, w_both_1
  .endif
  .if .Lahead
    divide_share_1
  .endif
  .if .Lfetch
    bn.shva.8s w_wrap_1, w_sum_1 >> 31
    bn.and   w_wrap_1, w_wrap_1, w_m_high
    clear_flags
    bn.shva.8s w_wrap_0, w_sum_0 >> 31
    bn.and   w_wrap_0, w_wrap_0, w_m_high
    sec.put  w_sum_0, w_wrap_0
    clear_flags
    .if \n > 0
      sec.get.s1 w_high
    .endif
    mark_w1
    sec.add.join w_sum_1, w_wrap_1
    .if \n > 0
      pack_high_bits
    .else
      gap
    .endif
  .endif
.endm

.macro pack_high_bits
  bn.shv.8s w_high, w_high >> 23
  bn.stp.8s w_high, 6, x11++
.endm

.text

/**
 * w1Encode(HighBits(w)) for m = 16 or 44. Constant time.
 *
 * @param[in,out] x10: DMEM address of w; left just past it
 * @param[in,out] x11: DMEM address for the encoding; left just past it
 *
 * clobbered: x5, x10 to x13, w0 to w31, TW, FG0, FG1, SB
 */
dsa_high_bits_16:
  /* As q = 1 mod 16, the quotient is the remainder's negative modulo 16, and so is q - 1 less the
     remainder. */
  li       x12, Q-16
  li       x13, (Q-1)/2
  dsa_reveal mark_w1, 4
  ret

dsa_high_bits_44:
  li       x5, 63<<23
  csrrw    x0, sec_join_mask, x5
  bn.broadcast w_zero, x0
  splat    w_m, 44
  splat    w_half, (Q-1)/2
  splat    w_gamma2, (Q-1)/88
  splat    w_bias, (1<<23)-Q-(44<<23)
  splat    w_m_high, 44<<23

  bn.ld    w1, SHARE_1(x10)
  divide_share_1
  high_bits_step -1
  high_bits_step 0
  loopi    POLY_ROWS-3
    high_bits_step 1
  endloop
  high_bits_step POLY_ROWS-2
  high_bits_step POLY_ROWS-1
  sec.get.s1 w_high
  pack_high_bits
  sec.clear all
  ret
