/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Between polynomials and byte strings: Compress, Decompress (section 4.2.1), ByteEncode and
   ByteDecode (Algorithms 5 and 6). A polynomial fills whole rows at every width.

   All these routines are constant time. */

/* ByteEncode_12(F), to the address in a GPR. */
.macro encode_12 pointer
  each_vector bn.stp.16h F+i, 12, \pointer++
.endm

/* ByteEncode_d(Compress_d(G)), to the address in a GPR. */
.macro compress_and_encode d, pointer
  each_vector bn.compress G+i, G+i, \d
  each_vector bn.stp.16h G+i, \d, \pointer++
.endm

/* poly = Decompress_d(ByteDecode_d(the bytes at x_stream)). */
.macro decode_and_decompress poly, d
  each_vector bn.ldp.16h \poly+i, \d, x_stream++
  each_vector bn.decompress \poly+i, \poly+i, \d
.endm

.text

.ifndef MASKED
/**
 * Write G as a polynomial of the ciphertext's first part, with du bits a coefficient.
 *
 * @param[in,out] x_stream: DMEM address; left just past the bytes
 *
 * clobbered: x_stream, w16 to w31, SB
 */
encode_u:
  beq      x_k, x_four, 1f
  compress_and_encode 10, x_stream
  ret
1:
  compress_and_encode 11, x_stream
  ret

/**
 * Write G as the ciphertext's second part, with dv bits a coefficient.
 *
 * @param[in,out] x_stream: DMEM address; left just past the bytes
 *
 * clobbered: x_stream, w16 to w31, SB
 */
.type encode_v, @function
encode_v:
  beq      x_k, x_four, 1f
  compress_and_encode 4, x_stream
  ret
1:
  compress_and_encode 5, x_stream
  ret
.endif

/**
 * F = a polynomial of the ciphertext's first part.
 *
 * @param[in,out] x_stream: DMEM address; left just past the bytes
 *
 * clobbered: x_stream, w0 to w15, SB
 */
decode_u:
  beq      x_k, x_four, 1f
  decode_and_decompress F, 10
  ret
1:
  decode_and_decompress F, 11
  ret

/**
 * G = the ciphertext's second part.
 *
 * @param[in,out] x_stream: DMEM address; left just past the bytes
 *
 * clobbered: x_stream, w16 to w31, SB
 */
decode_v:
  beq      x_k, x_four, 1f
  decode_and_decompress G, 4
  ret
1:
  decode_and_decompress G, 5
  ret

.ifndef MASKED
/**
 * MESSAGE = ByteEncode_1(Compress_1(G)).
 *
 * clobbered: x5, w16 to w31, SB
 */
.type encode_message, @function
encode_message:
  addi     x5, x_secrets, MESSAGE
  compress_and_encode 1, x5
  ret

/**
 * G = G + Decompress_1(ByteDecode_1(MESSAGE)).
 *
 * clobbered: x5, w0 to w31, TW, SB
 */
add_message:
  addi     x5, x_secrets, MESSAGE
  each_vector bn.ldp.16h F+i, 1, x5++
  bn.ldt   (half_q-tables)(x_tables)
  jal      x0, add_scaled
.endif
