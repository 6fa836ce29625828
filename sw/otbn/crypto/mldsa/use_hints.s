/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The verifier's hints: HintBitUnpack (Algorithm 21) and UseHint (Algorithm 40), a polynomial at a
   time.

   The encoding is omega indices and then k counts. verify_list gets a word for each of those bytes:
   the address of that coefficient of hint_poly. */

/* Signing's registers have these jobs here. */
.equ x_index,       x19   /* the address of the list's next index; x_aux is at its next count */
.equ x_counts,      x20   /* the address of its first count, which follows the last index */
.equ x_to_list,     x21   /* what turns a count's word into the address at which its indices end */
.equ x_hint_poly,   x22
.equ x_padding_end, x23   /* the address of the signature's first count */
.equ x_gaps,        x28   /* below POLY_BYTES while each polynomial's indices have been rising */
.equ x_one,         x15

/* Make the list from the bytes at x_packed, and set the registers above. x_poly is past the list.
   Changes x5, x6, w0 to w2. */
.macro list_hints
  addi     x_index, x_poly, verify_list - verify_spill
  sub      x_to_list, x_index, x_hint_poly
  addi     x_gaps, x0, 0
  addi     x_one, x0, 1
  lw       x5, SET_OMEGA(x_set)
  add      x_padding_end, x_packed, x5
  slli     x6, x5, 2
  add      x_counts, x_index, x6
  addi     x_aux, x_counts, 0

  add      x5, x5, x_k
  addi     x5, x5, 7
  srli     x5, x5, 3
  addi     x6, x_index, -32   /* each row is stored a turn late, so the first store is spare */
  bn.broadcast w1, x_hint_poly
  loop     x5
    bn.ldp.8s w0, 8, x_packed++
    bn.st    w2, 0(x6++)
    bn.shv.8s w2, w0 << 2
    bn.addv.8s w2, w2, w1
  endloop
  bn.st    w2, 0(x6)
  again    bltu x_poly, x6, bad_counts
.endm

/* Set the next polynomial's hints in hint_poly, which is zero. Changes x5 to x7. */
.macro set_hints
  /* x5 = where its indices end: at most at omega, and not before they begin. If either branch is
     skipped, a loop gets a negative count and runs out of DMEM. */
  lw       x5, 0(x_aux)
  addi     x_aux, x_aux, 4
  add      x5, x5, x_to_list
  bltu     x_counts, x5, bad_counts
  bltu     x5, x_index, bad_counts
  sub      x5, x5, x_index
  beq      x5, x0, .Lset\@
  srli     x5, x5, 2

  /* x7 is by turns the least address that may come next, and the gap from there. So if it misses a
     step, it makes x_gaps too large. */
  addi     x7, x_hint_poly, 0
  loop     x5
    lw       x6, 0(x_index)
    addi     x_index, x_index, 4
    sw       x_one, 0(x6)
    sub      x7, x6, x7
    twice    or x_gaps, x_gaps, x7
    addi     x7, x6, 4
  endloop
.Lset\@:
.endm

/* After the last polynomial, stop unless all the counts have been read. Changes x5. */
.macro require_all_counts
  slli     x5, x_k, 2
  add      x5, x5, x_counts
  trap_unless_equal x5, x_aux
.endm

/* After the last polynomial, OR the indices that no count covers into w0, and set FG0 from that if
   there are any. Changes x5, x6 and w1. */
.macro gather_padding
  sub      x5, x_counts, x_index
  beq      x5, x0, .Lgathered\@
  srli     x5, x5, 2
  sub      x6, x_padding_end, x5
  /* The first byte, and then pairs up to the end. */
  bn.ldp.8s w1, 1, x6++
  srli     x5, x5, 1
  bn.or    w0, w0, w1
  beq      x5, x0, .Lgathered\@
  sub      x6, x_padding_end, x5
  sub      x6, x6, x5
  loop     x5
    bn.ldp.16h w1, 1, x6++
    bn.or    w0, w0, w1
  endloop
.Lgathered\@:
.endm

.text

/**
 * P = UseHint(h, P), and pack that as a polynomial of w1.
 *
 * @param[in,out] x10: DMEM address of the polynomial of h; left just past it
 *
 * clobbered: x10, x_out, w0 to w31, TW, SB
 */
use_hints:
  bne      x_set_44, x0, 1f
  each_pair x10, bn.usehint w0+V, w0+V, 16
  jal      x0, .Lpack_4_bits
1:
  each_pair x10, bn.usehint w0+V, w0+V, 44
  jal      x0, .Lpack_6_bits
