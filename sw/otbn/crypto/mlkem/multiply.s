/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Inner products in the NTT domain: Algorithms 11 and 12.

   Every product of an operation has the same vector on one side, the factor: s in key generation,
   y in encryption, u in decryption. BaseCaseMultiply of (a0, a1) and (b0, b1) is

       a0 (b0, b1) + a1 (gamma b1, b0)

   so the factor is stored twice, plain as (b0, b1) and twisted as (gamma b1, b0), and a product
   is two multiply-accumulates whose second operands stream through TW. */

/* Point x_plain and x_twisted at the factor's first polynomial. */
.macro rewind_factor
  addi     x_plain, x_secrets, FACTOR
  addi     x_twisted, x_twisted_base, 0
.endm

/* Add the products of G+0 to G+count-1 with the factor's next rows to the registers from F+first.
   TW holds the first plain row before, and the next one after unless the polynomial has ended. */
.macro accumulate first, count
  .set .Llast, \count - 1
  unroll   i, .Llast, bn.qmac.kem.even F+\first+i, G+i, tw, x_plain++
  bn.qmac.kem.even F+\first+.Llast, G+.Llast, tw, x_twisted++
  unroll   i, .Llast, bn.qmac.kem.odd F+\first+i, G+i, tw, x_twisted++
  .if \first + \count < VECTORS
    bn.qmac.kem.odd F+\first+.Llast, G+.Llast, tw, x_plain++
  .else
    bn.qmac.kem.odd F+\first+.Llast, G+.Llast, tw
  .endif
.endm

/* Start SampleNTT's XOF on rho, which is in w31, and the two index bytes in a GPR. */
.macro start_xof index
  kc.init  shake128
  kc.absorb w31, 32
  kc.absorbx \index, 2
  kc.pad   SHAKE_PAD
.endm

/* Start the XOF of the first entry in a row. Leaves rho in w31. */
.macro start_matrix_row
  bn.ld    w31, 0(x_rho)
  start_xof x_row
.endm

.text

.ifndef MASKED
/**
 * F = NTT(a polynomial with eta1), from the PRF that start_prf began, and append F to the factor.
 * Starts the PRF of x_nonce meanwhile. Constant time.
 *
 * @param[in,out] x_plain, x_twisted: where it goes; moved on by one polynomial
 *
 * clobbered: x5, x_plain, x_twisted, w0 to w31, TW, the sponge
 */
append_noise:
  sample_eta1
  start_prf
  /* Falls through. */
.endif

/**
 * F = NTT(F), and append it to the factor. Constant time.
 *
 * @param[in,out] x_plain, x_twisted: where it goes; moved on by one polynomial
 *
 * clobbered: x5, x_plain, x_twisted, w0 to w31, TW
 */
append_ntt:
  ntt
/* The same without the transform. */
append_polynomial:
  addi     x5, x_tables, gammas - tables
  bn.ldt   0(x5++)
  unroll   i, VECTORS-1, bn.qmult.kem.swap G+i, F+i, tw, x5++
  bn.qmult.kem.swap G+VECTORS-1, F+VECTORS-1, tw
  each_vector bn.st F+i, 0(x_plain++)
  each_vector bn.st G+i, 0(x_twisted++)
  ret

.ifndef MASKED
/**
 * F = (a row of the matrix) o factor; add_matrix_row adds that to F. Entries are sampled
 * (SampleNTT, Algorithm 7) as they are used, and never stored.
 *
 * A SHAKE128 block gives 5.7 registers on average, so the next permutation usually starts with the
 * 5th register and with the 11th. The products are taken there, while it runs.
 *
 * Public: the time depends on rho, which is part of the encapsulation key.
 *
 * @param[in] x_row, x_column_step: the entries' index bytes
 * @param[in] w31, the sponge: as start_matrix_row left them
 *
 * clobbered: x5, x_plain, x_twisted, w0 to w21, TW, the sponge
 */
matrix_row:
  each_vector bn.broadcast F+i, x0
add_matrix_row:
  rewind_factor
  bn.ldt   0(x_plain++)
  addi     x5, x_row, 0
  loop     x_k
    unroll   i, 5, kc.uniform.kem G+i
    accumulate 0, 5
    add      x5, x5, x_column_step
    unroll   i, 6, kc.uniform.kem G+i
    accumulate 5, 6
    unroll   i, 5, kc.uniform.kem G+i
    start_xof x5
    accumulate 11, 5
    bn.ldt   0(x_plain++)
  endloop
  ret
.endif

/**
 * F = ByteDecode_12(a vector) o factor. Each 12-bit field counts mod q. Constant time.
 *
 * @param[in] x10: DMEM address of the vector's 384 k bytes
 *
 * clobbered: x10, x_plain, x_twisted, w0 to w31, TW, SB
 */
inner_product:
  each_vector bn.broadcast F+i, x0
  rewind_factor
/* Add the product with the factor at x_plain and x_twisted to F. */
add_inner_product:
  loop     x_k
    bn.ldt   0(x_plain++)
    each_vector bn.ldp.16h G+i, 12, x10++
    accumulate 0, VECTORS
  endloop
  ret
