/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Products with a factor in shares. mlkem/multiply.s has the method; each share has a factor of
   its own. */

/* Point x_plain and x_twisted at share 1 of the factor's first polynomial. */
.macro rewind_share_1
  add      x_plain, x_secrets, x_share
  addi     x_plain, x_plain, FACTOR
  add      x_twisted, x_twisted_base, x_share
.endm

/* Put F aside, at an offset from a GPR. */
.macro store_polynomial offset, base
  each_vector bn.st F+i, (\offset+32*i)(\base)
.endm

/* Sample `count` vectors of an entry; then multiply with them, and keep them at x10. */
.macro sample_vectors count
  unroll   i, \count, kc.uniform.kem G+i
.endm
.macro use_vectors first, count
  accumulate \first, \count
  unroll   i, \count, bn.st G+i, 0(x10++)
.endm

.text

/**
 * F = F + (a row of the matrix) o (share 0 of the factor). Keeps the row in `entries`.
 *
 * Public: the time depends on rho, which is part of the encapsulation key.
 *
 * @param[in] x_row, x_column_step: the entries' index bytes
 * @param[in] the sponge: as start_matrix_row left it
 *
 * clobbered: x5, x10, x_plain, x_twisted, w0 to w21, w31, TW, the sponge
 */
add_sampled_row:
  rewind_factor
  la       x10, entries
  bn.ld    w31, 0(x_rho)
  addi     x5, x_row, 0
  loop     x_k
    bn.ldt   0(x_plain++)
    sample_vectors 5
    use_vectors 0, 5
    sample_vectors 6
    use_vectors 5, 6
    add      x5, x5, x_column_step
    sample_vectors 5
    start_xof x5
    use_vectors 11, 5
  endloop
  ret

/**
 * F = F + (the first entries of the row in `entries`) o (share 1 of the factor). Constant time.
 *
 * @param[in]  x5: their number, 0 allowed
 * @param[out] x10, x_plain, x_twisted: the next entry, and the factor's next polynomial
 *
 * clobbered: x10, x_plain, x_twisted, w0 to w31, TW
 */
add_kept_row:
  rewind_share_1
  la       x10, entries
  beq      x5, x0, 1f
  loop     x5
    each_vector bn.ld G+i, 0(x10++)
    bn.ldt   0(x_plain++)
    accumulate 0, VECTORS
  endloop
1:
  ret

/* Subtract from F+n the products of vector n of two entries, which are in G+4 and G+5. */
.macro subtract_products n
  .irp entry, 0, 1
    bn.ldt   (UNPACKED*\entry+32*\n)(x_plain)
    bn.qmsub.kem.even F+\n, G+4+\entry, tw
    bn.ldt   (UNPACKED*\entry+32*\n)(x_twisted)
    bn.qmsub.kem.odd F+\n, G+4+\entry, tw
  .endr
.endm

/* Reveal vector n, and complete the next. The entries' loads are the gaps around share 0. */
.macro complete_and_reveal n
  .if \n < VECTORS - 1
    bn.ld    G+4, (32*(\n+1))(x10)
    reveal_load
    bn.ld    G+5, (UNPACKED+32*(\n+1))(x10)
    reveal_step \n
    subtract_products (\n+1)
  .else
    clear_read
    reveal_load
    reveal_step \n
  .endif
.endm

/**
 * Add the products of a row's last two entries to share 1 of a polynomial of t, and reveal it.
 * The products fill the time that the masked adder takes. Constant time.
 *
 * @param[in] x10, x_plain, x_twisted: as add_kept_row left them
 * @param[in]            x_unrevealed: DMEM address of share 0
 * @param[in]                       F: share 1
 * @param[in,out]          x_revealed: DMEM address for ByteEncode_12 of the result; moved on
 *
 * clobbered: x_revealed, x_unrevealed, w0 to w31, TW, SB
 */
finish_key_row:
  reveal_begin
  bn.ld    G+4, 0(x10)
  bn.ld    G+5, UNPACKED(x10)
  subtract_products 0
  each_vector complete_and_reveal i
  reveal_end
  ret
