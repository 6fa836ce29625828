/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The constants and named registers of the ML-KEM application. The calling convention is in
   docs/applications.md. */

.equ Q,          3329
.equ ZETA,       17    /* a primitive 256th root of unity mod q */
.equ VECTORS,    16    /* registers, or rows, in a polynomial */
.equ POLY_BYTES, 384   /* ByteEncode_12 of a polynomial */

/* The sizes of ML-KEM-1024. */
.equ MAX_K,        4
.equ MAX_EK_BYTES, POLY_BYTES * MAX_K + 32
.equ MAX_DK_BYTES, POLY_BYTES * MAX_K + MAX_EK_BYTES + 64
.equ MAX_CT_BYTES, 32 * (11 * MAX_K + 5)

/* Two polynomials fill the register file: coefficient 16 i + j is lane j of register F+i. */
.equ F, w0
.equ G, w16

/* Holds zero while rows are erased, when there is no polynomial in G. */
.equ ZERO, w21

/* Fixed once the mode word has been read. */
.equ x_k,            x16  /* 2, 3 or 4 */
.equ x_two,          x17  /* 2: the k of ML-KEM-512, which has eta1 = 3 */
.equ x_four,         x18  /* 4: the k of ML-KEM-1024, which has du = 11 and dv = 5 */
.equ x_options,      x19  /* the mode word without its operation and parameter set */
.equ x_vector_bytes, x20  /* 384 k */
.equ x_tables,       x21  /* the address of `tables` */
.equ x_secrets,      x22  /* the address of `secrets` */
.equ x_twisted_base, x23  /* the address of the twisted half of the factor */

/* The keys in use. */
.equ x_dk,           x24  /* the address of the decapsulation key */
.equ x_ek,           x25  /* the address of the encapsulation key */
.equ x_rho,          x26  /* the address of rho, its last row */

/* Positions within an operation. */
.equ x_nonce,        x27  /* FIPS 203's N */
.equ x_row,          x28  /* the two index bytes of the first entry in a row of the matrix */
.equ x_column_step,  x29  /* what the next entry adds to them */
.equ x_plain,        x30  /* the next rows in the two halves of the factor */
.equ x_twisted,      x31
.equ x_stream,       x8   /* the next byte of a key or ciphertext */
.equ x_stream_copy,  x9   /* the same in a second copy */

/* Assemble `body` for each register of a polynomial, with its number in `i`. */
.macro each_vector body:vararg
  unroll   i, VECTORS, \body
.endm
