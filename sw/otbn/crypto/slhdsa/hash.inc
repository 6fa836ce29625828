/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The hash functions of FIPS 205, section 11.1, and their addresses (section 4.2).

   A permutation takes 12 cycles, in which the core can do anything but use the sponge. So starting
   a hash and taking its result are separate steps here, and each loop puts its bookkeeping between
   them. A routine that "starts" a value returns while the sponge still computes it. */

/* Begin to hash PK.seed || ADRS || values. */
.macro begin_hash adrs
  kc.init  shake256
  kc.absorbn w_pk_seed, x_n
  kc.absorb \adrs, 32
.endm

/* Start PRF or F, which have one value, or H, which has two. */
.macro start_hash adrs, values:vararg
  begin_hash \adrs
  .irp value, \values
    kc.absorbn \value, x_n
  .endr
  kc.pad   SHAKE_PAD
.endm

/* Wait for the hash that was started last. */
.macro take_hash result
  kc.squeeze \result, 32
.endm

/* The big-endian words of an ADRS, by the bit at which each one's lowest byte begins. */
.equ ADRS_TYPE,     8 * 19
.equ ADRS_KEY_PAIR, 8 * 23
.equ ADRS_CHAIN,    8 * 27
.equ ADRS_HEIGHT,   ADRS_CHAIN
.equ ADRS_HASH,     8 * 31
.equ ADRS_INDEX,    ADRS_HASH

/* The types. That of a chain's steps, WOTS_HASH, is 0. */
.equ WOTS_PK,    1
.equ TREE,       2
.equ FORS_TREE,  3
.equ FORS_ROOTS, 4
.equ WOTS_PRF,   5
.equ FORS_PRF,   6

/* adrs = base, whose type is 0, with another type. Changes w0. */
.macro set_type adrs, base, type
  bn.addi  w0, w_one, \type-1
  bn.or    \adrs, \base, w0 << ADRS_TYPE
.endm

/* adrs = base, whose word `field` is 0, with a GPR's number there. Changes w0 and w1. */
.macro set_word adrs, base, field, number
  bn.broadcast w0, \number
  bn.and   w1, w_odd_bytes, w0 << 24   /* the number's bytes 0 and 2 */
  bn.and   w0, w_odd_bytes, w0 << 16   /* its bytes 1 and 3 */
  bn.or    \adrs, \base, w1 >> ADRS_INDEX-\field
  bn.or    \adrs, \adrs, w0 >> ADRS_INDEX-\field+8
.endm

/* adrs = base, with 1 added to the word `field`, which stays below 256. */
.macro count_up adrs, base, field
  bn.add   \adrs, \base, w_one << \field
.endm
