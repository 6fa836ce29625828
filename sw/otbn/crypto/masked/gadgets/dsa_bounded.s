/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The steps of RejBoundedPoly (Algorithm 31 of FIPS 204) on XOR shares.

   A candidate is a nibble. The masked adder works on 64 at once, and no sum leaves its nibble. */

.equ w_sevens, w3
.equ w_addend, w5

/* Leave each nibble its low three bits, and give `chosen` 5 where the top one was set. */
.macro split_nibbles nibbles, chosen, temp
  bn.and   \temp, \nibbles, w_sevens
  bn.xor   \chosen, \nibbles, \temp
  bn.mov   \nibbles, \temp
  bn.shv.8s \temp, \chosen >> 1
  bn.shv.8s \chosen, \chosen >> 3
  bn.xor   \chosen, \chosen, \temp
.endm

/* Start low three bits + (top bit ? addend xor 5 : addend) on each nibble. */
.macro add_by_top_bit share_0, share_1, addend
  split_nibbles \share_0, w9, w10
  bn.xor   w9, w9, \addend
  sec.put  \share_0, w9
  clear_flags
  split_nibbles \share_1, w12, w15
  sec.add  \share_1, w12
  clear_flags
.endm

.macro store_verdicts
  public   w6, "which candidates ExpandS discards"
  bn.not   w6, w6
  bn.shv.8s w6, w6 >> 3
  bn.st    w6, 0(x12++)
.endm

/* A candidate is too large if its top bit is set, and its other three carry into that place. Three
   rows are under way, as far as they exist: one to `add`, one to `judge` and one to `store`. */
.macro judge_step add, judge, store
  .if \add
    load_shares w1, w2, 0, SHARE_1, x10
    bn.and   w9, w1, w_sevens
    sec.put  w9, w_addend
  .endif
  .if \judge
    sec.get.s0 w9
  .endif
  clear_flags
  .if \judge
    sec.get.s1 w10
  .endif
  .if \add
    bn.and   w12, w2, w_sevens
    sec.add  w12, w_zero
  .endif
  clear_flags
  .if \judge
    sec.put  w9, w4
  .endif
  bn.mov   w4, w1
  addi     x10, x10, 32
  .if \store
    sec.get.s1 w6
  .endif
  .if \judge
    reveal   "which candidates ExpandS discards"
    sec.and.join w10, w7
  .endif
  bn.mov   w7, w2
  .if \store
    store_verdicts
  .else
    gap
  .endif
.endm

.text

/**
 * Reveal which candidates are below a bound, in bit 0 of the same nibble. Constant time.
 *
 * @param[in] x10: DMEM address of the candidates
 * @param[in] x11: the number of their rows, at least 3
 * @param[in] x12: DMEM address for the public verdicts
 * @param[in] x13: 16 less the bound, which is from 9 to 15, in each nibble
 *
 * clobbered: x5, x10, x12, w0 to w15, TW, FG0, FG1
 */
dsa_judge_candidates:
  li       x5, 0x88888888
  csrrw    x0, sec_join_mask, x5
  bn.broadcast w_zero, x0
  splat    w_sevens, 0x77777777
  bn.broadcast w_addend, x13
  addi     x5, x11, -2
  judge_step 1, 0, 0
  judge_step 1, 1, 0
  loop     x5
    judge_step 1, 1, 1
  endloop
  judge_step 0, 1, 1
  sec.get.s1 w6
  store_verdicts
  sec.clear low
  ret

/**
 * Gather one share of the candidates that are kept, 16 to a row. The time is constant, and the
 * addresses depend on the verdicts.
 *
 * @param[in]     x10: DMEM address of that share of the candidates
 * @param[in]     x11: the number of their rows
 * @param[in]     x12: DMEM address of the verdicts
 * @param[in,out] x13: DMEM address for up to 4 x11 rows; left just past the full ones
 *
 * clobbered: x5, x6, x10, x12, x13, w0 to w15, FG0, SB, the sponge
 */
dsa_gather:
  kc.init  shake256
  slli     x5, x11, 1
  loop     x5
    bn.ldp.16h w1, 4, x10++
    bn.ldp.16h w2, 4, x10++
    bn.ldp.16h w4, 4, x12++
    bn.ldp.16h w7, 4, x12++
    sec.keep x5, w1, w1, w4
    sec.keep x6, w2, w2, w7
    bn.st    w1, 0(x13)
    add      x13, x13, x5
    bn.st    w2, 0(x13)
    add      x13, x13, x6
  endloop
  /* 16 neutral lanes push the share out of LEFT. */
  addi     x5, x0, -1
  bn.broadcast w3, x5
  sec.keep x5, w1, w3, w3
  clear_write
  sec.clear low
  ret

/**
 * Reduce 256 nibbles below 15 modulo 5, in place. The result is in each one's low three bits.
 * Constant time.
 *
 * The first sum is congruent to the nibble plus 3, and has its top bit set if 5 must come off. The
 * second takes away 8 from those, and 3 from the others.
 *
 * @param[in] x10: DMEM address of their four rows
 *
 * clobbered: x5, x10, w0 to w15, TW, FG0, FG1
 */
dsa_modulo_5:
  splat    w_sevens, 0x77777777
  splat    w_addend, 0x33333333
  splat    w6, 0x55555555
  loopi    2
    load_shares w1, w2, 0, SHARE_1, x10
    add_by_top_bit w1, w2, w_addend
    load_shares w4, w7, 32, SHARE_1+32, x10
    add_by_top_bit w4, w7, w_addend
    fetch_shares w1, w2
    add_by_top_bit w1, w2, w6
    fetch_shares w4, w7
    add_by_top_bit w4, w7, w6
    fetch_shares w1, w2
    store_shares w1, w2, 0, SHARE_1, x10
    fetch_shares w4, w7
    store_shares w4, w7, 32, SHARE_1+32, x10
    addi     x10, x10, 64
  endloop
  sec.clear low
  ret
