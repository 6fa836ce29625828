/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Between P and the byte strings of FIPS 204, with the rounding that comes before packing.

   Routines unpack at x_packed and pack at x_out, and leave those just past the polynomial.
   Branches depend on the parameter set alone. */

/* Take up a stream in the middle of a row: load the row of the byte before the address in the GPR
   `pointer` into SB. ML-DSA-65 needs this, because its c-tilde has 48 bytes. Changes w0. */
.macro resume_stream pointer
  addi     \pointer, \pointer, -1
  bn.ldp.8s w0, 1, \pointer++
.endm

/* Add the next 30 vectors of s2 to w0 to w29, and unpack its last two into w30 and w31. */
.macro add_unpacked width
  .set V, 0
  .rept POLY_ROWS / 2
    bn.ldps  w30, \width, x_packed++
    bn.ldps  w31, \width, x_packed++
    .if V < 30
      bn.qadd.dsa w0+V, w0+V, w30
      bn.qadd.dsa w1+V, w1+V, w31
    .endif
    .set V, V + 2
  .endr
.endm

/* The loop of pack_z, with gamma1 = 2^(width - 1). */
.macro pack_response width
  li       x6, 1 << (\width - 1)
  bn.broadcast w2, x6
  loop     x5
    bn.qaddt.dsa w0, w2, tw, x10++
    bn.qaddt.dsa w1, w2, tw, x10++
    bn.stp.8s w0, \width, x_out++
    bn.stp.8s w1, \width, x_out++
  endloop
.endm

.text

.ifndef MASKED
/**
 * P = a polynomial of s1 or s2 (skDecode, Algorithm 25).
 *
 * clobbered: x_packed, w0 to w31, SB
 */
unpack_s:
  bne      x_eta_4, x0, 1f
  each_vector bn.ldps w0+V, 3, x_packed++
  ret
1:
  each_vector bn.ldps w0+V, 4, x_packed++
  ret

/**
 * P = P + a polynomial of s2 (skDecode, Algorithm 25).
 *
 * @param[in] x_poly: DMEM address of two rows, where w30 and w31 wait while it uses those
 *
 * clobbered: x5, x_packed, w0 to w31, TW, SB
 */
add_s2:
  bn.st    w30, 0(x_poly)
  bn.st    w31, 32(x_poly)
  bne      x_eta_4, x0, 1f
  add_unpacked 3
  jal      x0, 2f
1:
  add_unpacked 4
2:
  bn.ldt   0(x_poly)
  addi     x5, x_poly, 32
  bn.qaddt.dsa w30, w30, tw, x5++
  bn.qaddt.dsa w31, w31, tw
  ret
.endif

/**
 * P = a polynomial of t0 (skDecode, Algorithm 25).
 *
 * clobbered: x_packed, w0 to w31, SB
 */
unpack_t0:
  each_vector bn.ldps w0+V, D, x_packed++
  ret

.ifndef MASKED
/* P = a polynomial of t1 (pkDecode, Algorithm 23). Changes SB. */
.macro unpack_t1
  each_vector bn.ldp.8s w0+V, 10, x_packed++
.endm

/**
 * P = a polynomial of z (sigDecode, Algorithm 27).
 *
 * clobbered: x_packed, w0 to w31, SB
 */
unpack_z:
  bne      x_set_44, x0, 1f
  resume_stream x_packed
  each_vector bn.ldps w0+V, 20, x_packed++
  ret
1:
  each_vector bn.ldps w0+V, 18, x_packed++
  ret
.endif

/**
 * Pack gamma1 - z for all of z, from the -z at x_vector (sigEncode, Algorithm 26).
 *
 * clobbered: x5, x6, x10, x_out, w0 to w2, TW, SB
 */
pack_z:
  addi     x10, x_vector, 0
  bn.ldt   0(x10++)
  slli     x5, x_l, 4
  bne      x_set_44, x0, 1f
  pack_response 20
  ret
1:
  pack_response 18
  ret

.ifndef MASKED
/**
 * Pack a polynomial of w1 (w1Encode, Algorithm 28).
 *
 * clobbered: x_out, SB
 */
pack_w1:
  bne      x_set_44, x0, .Lpack_6_bits
.Lpack_4_bits:
  each_vector bn.stp.8s w0+V, 4, x_out++
  ret
.Lpack_6_bits:
  each_vector bn.stp.8s w0+V, 6, x_out++
  ret
.endif

/**
 * Pack the lowest bit of each coefficient of P into one row.
 *
 * clobbered: x_out, SB
 */
pack_parity:
  each_vector bn.stp.8s w0+V, 1, x_out++
  ret

/**
 * P = HighBits(P), Algorithm 37.
 *
 * clobbered: w0 to w31
 */
poly_high_bits:
  bne      x_set_44, x0, 1f
  each_vector bn.highbits w0+V, w0+V, 16
  ret
1:
  each_vector bn.highbits w0+V, w0+V, 44
  ret

/**
 * Split P = t into t1 and t0 (Power2Round, Algorithm 35) and pack both (Algorithms 22 and 24).
 *
 * With u = t + 2^(d-1) - 1, t1 is u >> d, and the stored field 2^(d-1) - t0 is the complement of
 * u's low d bits. So this packs both parts of the complement of u, which is -2^(d-1) - t, and then
 * complements the rows of t1. Constant time.
 *
 * @param[in,out] x_out: DMEM address for t1; left just past it
 * @param[in,out] x_aux: DMEM address for t0; left just past it
 * @param[in]    x_poly: DMEM address of two rows that it may overwrite
 *
 * clobbered: x5, x_out, x_aux, w0 to w31, FG0, SB
 */
pack_t:
  /* The constant needs a register, so two vectors wait in DMEM by turns. */
  bn.st    w31, 0(x_poly)
  li       x5, -(1<<(D-1))
  bn.broadcast w31, x5
  unroll   V, POLY_ROWS-1, bn.subv.8s w0+V, w31, w0+V
  bn.st    w30, 32(x_poly)
  bn.ld    w30, 0(x_poly)
  addi     x5, x_out, 0
  bn.subv.8s w31, w31, w30
  bn.ld    w30, 32(x_poly)

  each_vector bn.stp.8s w0+V, D, x_aux++
  each_vector bn.shv.8s w0+V, w0+V >> D
  each_vector bn.stp.8s w0+V, 10, x_out++

  loopi    T1_ROWS / 2
    unroll   V, 2, bn.ld w0+V, 32*V(x5)
    unroll   V, 2, bn.not w0+V, w0+V
    unroll   V, 2, bn.st w0+V, 0(x5++)
  endloop
  ret
