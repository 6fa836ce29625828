/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The signer's hints. Their encoding is omega + k bytes, which is built as a list of one word for
   each byte. */

.equ HINT_LIST_ROWS, 12   /* enough for every set's bytes and its signature's last row */
.equ GAMMA2_44, (Q - 1) / 88

.equ x_list, x14   /* the address of hint_list */

/* Make the hints, and go to the label `rejected` if they or c t0 are too large. */
.macro make_and_check_hints rejected
  jal      x1, make_hints
  twice    bne x10, x0, \rejected
  .rept CHECKS
    jal      x1, too_many_hints
    public   x10, "which check rejects a pass"
    bne      x10, x0, \rejected
  .endr
.endm

.text

/**
 * Lines 25, 26 and 28 of Algorithm 7: check the norm of c t0, and write a row of hint bits for
 * each polynomial to hint_bitmaps.
 *
 * h says whether HighBits(r + c t0) differs from HighBits(r). They differ by at most 1 modulo an
 * even number, so their lowest bits tell. Only in ML-DSA-44 can c t0 reach gamma2.
 *
 * @param[out] x10: not 0 if the pass is rejected
 *
 * clobbered: x5, x10 to x13, x_packed, x_out, x_aux, x_secret, w0 to w31, TW, FG0, SB, the sponge
 */
make_hints:
  lw       x5, SET_SK_T0(x_set)
  seek_secret x5
  la       x_aux, w_vector
  la       x_out, hint_bitmaps
decided_t0:
  fetch_secret t0
  jal      x1, unpack_t0
  la       x10, scale_negate
  jal      x1, poly_ntt_scaled
  jal      x1, multiply_by_challenge
  jal      x1, poly_intt

decide_t0:
  beq      x_set_44, x0, decided_hints
  .rept CHECKS
    li       x10, GAMMA2_44
    jal      x1, poly_norm_reaches
    public   x10, "which check on which polynomial rejects a pass"
    bne      x10, x0, 1f
  .endr
decided_hints:
  /* A row of lowest bits for r + c t0 and one for r; their XOR takes the place of the first. */
  addi     x10, x_aux, 0
  jal      x1, poly_add
  jal      x1, poly_high_bits
  jal      x1, pack_parity
  jal      x1, poly_load
  jal      x1, poly_high_bits
  jal      x1, pack_parity

  bn.ld    w0, -64(x_out)
  bn.ld    w1, -32(x_out)
  addi     x_out, x_out, -64
  bn.xor   w0, w0, w1
  bn.st    w0, 0(x_out++)
decide_hints:
  twice    bne x_aux, x_w_end, decided_t0
  addi     x10, x0, 0
1:
  twice    ret

/* Add each field of `bits` bits to its neighbour; `mask` has the lower field of each pair. */
.macro add_fields sum, bits, mask
  bn.shv.8s w1, \sum >> \bits
  bn.and   w1, w1, \mask
  bn.and   \sum, \sum, \mask
  bn.add   \sum, \sum, w1
.endm

/**
 * Are there more than omega hints? Constant time: a rejected pass's hints are secret.
 *
 * @param[out] x10: 1 if there are, else 0
 *
 * clobbered: x5, x10, x11, w0 to w6, FG0
 */
too_many_hints:
  .equ w_total, w2
  .set V, w3
  .irp mask, 0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff
    li       x5, \mask
    bn.broadcast V, x5
    .set V, V + 1
  .endr

  bn.broadcast w_total, x0
  la       x10, hint_bitmaps
  loop     x_k
    bn.ld    w0, 0(x10++)
    add_fields w0, 1, w3
    add_fields w0, 2, w4
    add_fields w0, 4, w5
    bn.add   w_total, w_total, w0
  endloop
  add_fields w_total, 8, w6
  /* Lane 0 gets the total, and the other 16-bit lanes no more than that. */
  .irp shift, 128, 64, 32, 16
    bn.add   w_total, w_total, w_total >> \shift
  .endr

  lw       x10, SET_OMEGA(x_set)
  addi     x10, x10, 1
  addi     x11, x0, -1
  csrrw    x0, fg0, x0
  bn.anyv.16h w_total, x10, x11
  csrrs    x10, fg0, x0
  ret

/**
 * HintBitPack, Algorithm 20, and zeros to the end of the row. The hints are public by now.
 *
 * @param[in] x_out: the end of the signature's stream
 *
 * clobbered: x5, x7, x10 to x14, x_out, w0, SB
 */
.type pack_hints, @function
pack_hints:
  .equ x_bits, x7     /* the hints of 32 coefficients that are not yet listed */
  .equ x_first, x11   /* the coefficient that bit 0 of x_bits stands for */
  .equ x_next, x12    /* where the next index goes */
  .equ x_total, x13   /* where the next polynomial's count goes */

  la       x_list, hint_list
  addi     x10, x_list, 0
  addi     x11, x0, HINT_LIST_ROWS
  jal      x1, erase_rows
  addi     x_next, x_list, 0
  lw       x5, SET_OMEGA(x_set)
  slli     x5, x5, 2
  add      x_total, x_list, x5

  la       x10, hint_bitmaps
  public_dmem 0, x10, 32*MAX_K, "the hints of the accepted signature"
  loop     x_k
    addi     x_first, x0, 0
    loopi    8
      lw       x_bits, 0(x10)
      beq      x_bits, x0, 2f
1:
      ctz      x5, x_bits
      add      x5, x5, x_first
      sw       x5, 0(x_next)
      addi     x_next, x_next, 4
      addi     x5, x_bits, -1
      and      x_bits, x_bits, x5
      bne      x_bits, x0, 1b
2:
      addi     x10, x10, 4
      addi     x_first, x_first, 32
    endloop
    sub      x5, x_next, x_list
    srli     x5, x5, 2
    sw       x5, 0(x_total)
    addi     x_total, x_total, 4
  endloop

  loopi    HINT_LIST_ROWS
    bn.ld    w0, 0(x_list++)
    bn.stp.8s w0, 8, x_out++
  endloop
  ret
