/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Between P and the byte strings of FIPS 204, with the rounding that comes before packing.

   Each routine takes the string's DMEM address in x10 and leaves it just past the polynomial.
   Branches depend on the parameter set alone. */

.text

/**
 * P = a polynomial of s1 or s2 (skDecode, Algorithm 25).
 *
 * clobbered: x10, w0 to w31, SB
 */
unpack_s:
  bne      x_eta_4, x0, 1f
  each_vector bn.ldps w0+V, 3, x10++
  ret
1:
  each_vector bn.ldps w0+V, 4, x10++
  ret

/**
 * P = a polynomial of t0 (skDecode, Algorithm 25).
 *
 * clobbered: x10, w0 to w31, SB
 */
unpack_t0:
  each_vector bn.ldps w0+V, D, x10++
  ret

/**
 * P = a polynomial of t1 (pkDecode, Algorithm 23).
 *
 * clobbered: x10, w0 to w31, SB
 */
unpack_t1:
  each_vector bn.ldp.8s w0+V, 10, x10++
  ret

/**
 * Take up a stream in the middle of a row: load the row of the byte before x10 into the buffer.
 * ML-DSA-65 needs this, because its c-tilde has 48 bytes.
 *
 * clobbered: w0
 */
.macro resume_stream
  addi     x10, x10, -1
  bn.ldp.8s w0, 1, x10++
.endm

/**
 * P = a polynomial of z (sigDecode, Algorithm 27).
 *
 * clobbered: x10, w0 to w31, SB
 */
unpack_z:
  bne      x_set_44, x0, 1f
  resume_stream
  each_vector bn.ldps w0+V, 20, x10++
  ret
1:
  each_vector bn.ldps w0+V, 18, x10++
  ret

/**
 * Append P = gamma1 - z to the stream of a signature (sigEncode, Algorithm 26).
 *
 * clobbered: x10, SB
 */
pack_z:
  bne      x_set_44, x0, 1f
  each_vector bn.stp.8s w0+V, 20, x10++
  ret
1:
  each_vector bn.stp.8s w0+V, 18, x10++
  ret

/**
 * Pack a polynomial of w1 (w1Encode, Algorithm 28).
 *
 * clobbered: x10, SB
 */
pack_w1:
  bne      x_set_44, x0, 1f
  each_vector bn.stp.8s w0+V, 4, x10++
  ret
1:
  each_vector bn.stp.8s w0+V, 6, x10++
  ret

/**
 * Pack the lowest bit of each coefficient of P into one row.
 *
 * clobbered: x10, SB
 */
pack_parity:
  each_vector bn.stp.8s w0+V, 1, x10++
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
 * u's low d bits. Constant time.
 *
 * @param[in,out] x10: DMEM address for t1; left just past it
 * @param[in,out] x11: DMEM address for t0; left just past it
 *
 * clobbered: x5, x10, x11, w0 to w31, FG0, SB
 */
pack_t:
  /* The constant needs a register: two vectors wait in t0's place by turns. */
  bn.st    w31, 0(x11)
  li       x5, (1<<(D-1))-1
  bn.broadcast w31, x5
  unroll   V, POLY_ROWS-1, bn.addv.8s w0+V, w0+V, w31
  bn.st    w30, 32(x11)
  bn.ld    w30, 0(x11)
  addi     x5, x11, 0
  bn.addv.8s w31, w30, w31
  bn.ld    w30, 32(x11)

  each_vector bn.stp.8s w0+V, D, x5++
  each_vector bn.shv.8s w0+V, w0+V >> D
  each_vector bn.stp.8s w0+V, 10, x10++

  unroll   V, T0_ROWS, bn.ld w0+V, 32*V(x11)
  unroll   V, T0_ROWS, bn.not w0+V, w0+V
  unroll   V, T0_ROWS, bn.st w0+V, 0(x11++)
  ret
