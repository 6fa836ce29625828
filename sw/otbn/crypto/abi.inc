/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The values that pass between the host and the applications. The C header and the Python API
   read this file, so each line is a comment or an .equ with a literal.

   None of them ever changes. A mode word with any other value or bit is refused, so those stay
   free for later releases. */

/* The mode word: operation in bits 7:0. */
.equ OP_MASK,              0xff
.equ OP_KEYGEN,            1
.equ OP_ENCAPS,            2
.equ OP_DECAPS,            3
.equ OP_SIGN,              4
.equ OP_VERIFY,            5
.equ OP_CHECK_PUBLIC,      6
.equ OP_CHECK_PRIVATE,     7
.equ OP_SHA3_256,          8
.equ OP_SHA3_512,          9
.equ OP_SHAKE128,          10
.equ OP_SHAKE256,          11
.equ OP_SHA3_224,          12
.equ OP_SHA3_384,          13
.equ OP_SIGN_TWICE,        14

/* Bits 15:8: the parameter set, named by the standards' k. */
.equ SET_SHIFT,            8
.equ SET_MASK,             0xff00

/* SLH-DSA's k is not unique, so its sets go by the last number of their OIDs. */
.equ SET_SLH_SHAKE_128S,   26
.equ SET_SLH_SHAKE_128F,   27
.equ SET_SLH_SHAKE_192S,   28
.equ SET_SLH_SHAKE_192F,   29
.equ SET_SLH_SHAKE_256S,   30
.equ SET_SLH_SHAKE_256F,   31

/* Where the private key comes from. */
.equ KEY_MASK,             0x30000
.equ KEY_DEFAULT,          0x00000
.equ KEY_SEED,             0x10000
.equ KEY_SIDELOAD,         0x20000

/* The host supplies the operation's randomness, in place of RND. */
.equ RANDOM_GIVEN,         0x40000

/* SLH-DSA signs deterministically, with PK.seed in place of randomness. */
.equ RANDOM_NONE,          0x800000

/* In the masked images alone: leave a new sharing of the key that the host gave. */
.equ KEY_REFRESH,          0x400000

/* In the combined image alone: the operation is ML-DSA's, not ML-KEM's. */
.equ COMBINED_MLDSA,       0x80000

/* The form of a signed message. Bits 31:24 hold the last byte of a pre-hash function's OID. */
.equ MSG_MASK,             0x300000
.equ MSG_PURE,             0x000000
.equ MSG_PREHASH,          0x100000
.equ MSG_INTERNAL,         0x200000
.equ MSG_MU,               0x300000
.equ HASH_SHIFT,           24

/* Streaming: the most bytes in a chunk, and what follows a chunk. Any other value aborts too. */
.equ MSG_CHUNK,            1024
.equ NEXT_LAST,            0
.equ NEXT_MORE,            1
.equ NEXT_ABORT,           2

/* What SLH-DSA has paused for, in its word `request`, and the most bytes in a signature's part. */
.equ REQUEST_CHUNK,        1
.equ REQUEST_REWIND,       2
.equ REQUEST_READ_PART,    3
.equ REQUEST_WRITE_PART,   4
.equ MAX_PART,             11200

/* The status word. Every failure differs from STATUS_OK in at least five bits. */
.equ STATUS_OK,            0x739
.equ STATUS_BAD_SIGNATURE, 0x1d4
.equ STATUS_BAD_MODE,      0x0a6
.equ STATUS_BAD_KEY,       0x24e
.equ STATUS_BAD_CONTEXT,   0x4c3
.equ STATUS_BAD_LENGTH,    0x2e5
.equ STATUS_GAVE_UP,       0x58e
.equ STATUS_ABORTED,       0x656
.equ STATUS_MSG_CHANGED,   0x017
.equ STATUS_FAULT,         0x06b
