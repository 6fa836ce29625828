/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The number-theoretic transform of either standard, on a polynomial that is held in registers.

   A polynomial is `vectors` consecutive registers from `poly`: 16 for ring kem, 32 for ring dsa.
   A twiddle table has one 32-bit word for each of the polynomial's, and passes through TW a row
   of eight at a time. The outer layers pair whole registers. The last four pair neighbours, and
   zip them so that the next layer's partners face each other; four zips restore natural order. */

/* result = base^exponent mod q, at assembly time. */
.macro power_mod result, base, exponent, q
  .set \result, 1
  .set .Lsquare, (\base) % (\q)
  .set .Lbits, \exponent
  .rept 24
    .if .Lbits & 1
      .set \result, (\result * .Lsquare) % (\q)
    .endif
    .set .Lsquare, (.Lsquare * .Lsquare) % (\q)
    .set .Lbits, .Lbits >> 1
  .endr
.endm

/* result = root^BitRev(index) mod q, where index has log2(count) bits. */
.macro zeta result, index, count, root, q
  .set .Lreversed, 0
  .irp bit, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512
    .if (\index) & \bit
      .set .Lreversed, .Lreversed + (\count) / 2 / \bit
    .endif
  .endr
  power_mod \result, \root, .Lreversed, \q
.endm

/* One twiddle. A 12-bit one stands in both halves of its word. */
.macro twiddle value, q
  .if \q < 0x10000
    .word ((\value) % (\q)) * 0x10001
  .else
    .word (\value) % (\q)
  .endif
.endm

/* The table of ntt_layers: the standard's zetas, in order. */
.macro ntt_table count, root, q
  .set .Lentry, 0
  .rept \count
    zeta .Lzeta, .Lentry, \count, \root, \q
    twiddle .Lzeta, \q
    .set .Lentry, .Lentry + 1
  .endr
.endm

/* The table of intt_layers: the zetas negated, last first. */
.macro intt_table count, root, q
  .set .Lentry, \count
  .rept \count
    .set .Lentry, .Lentry - 1
    zeta .Lzeta, .Lentry, \count, \root, \q
    twiddle (\q-.Lzeta), \q
  .endr
.endm

/* One butterfly with `count` twiddles from table entry `entry`. If it is the last to use them
   (`done`) and they end a row other than the table's last, it fetches the next row. */
.macro butterfly op, a, b, entry, count, done, vectors, table
  .set .Lnext, (\entry) + (\count)
  .if (\done) && .Lnext % 8 == 0 && .Lnext < 8 * (\vectors)
    \op \a, \b, tw[(\entry)%8+:\count], \table++
  .else
    \op \a, \b, tw[(\entry)%8+:\count]
  .endif
.endm

/* A layer whose `blocks` blocks each span several registers, with twiddles from `first`. */
.macro outer_layer op, poly, vectors, table, blocks, first
  .set .Lhalf, (\vectors) / (\blocks) / 2
  .set .Lindex, 0
  .rept (\vectors) / 2
    .set .Lblock, .Lindex / .Lhalf
    .set .Llow, .Lindex + .Lblock * .Lhalf
    .set .Lindex, .Lindex + 1
    .set .Ldone, .Lindex % .Lhalf == 0
    butterfly \op, \poly+.Llow, \poly+.Llow+.Lhalf, \first+.Lblock, 1, .Ldone, \vectors, \table
  .endr
.endm

/* A layer with `count` blocks in each pair of registers, with twiddles from `first`. */
.macro inner_layer op, poly, vectors, table, count, first
  .set .Lpair, 0
  .rept (\vectors) / 2
    .set .Lentry, \first + .Lpair * \count
    butterfly \op, \poly+2*.Lpair, \poly+2*.Lpair+1, .Lentry, \count, 1, \vectors, \table
    .set .Lpair, .Lpair + 1
  .endr
.endm

/**
 * NTT in place: FIPS 203 Algorithm 9, FIPS 204 Algorithm 41. One cycle a butterfly.
 *
 * Coefficients are in [0, q) before and after. Constant time.
 *
 * @param[in]     TW: the first row of an ntt_table
 * @param[in] \table: GPR with the DMEM address of its second row
 * @param[in]   \job: a macro to run before each layer, or nothing
 *
 * clobbered: \table, TW
 */
.macro ntt_layers ring, poly, vectors, table, job
  .irp blocks, 1, 2, 4, 8
    .if \blocks < (\vectors) / 2
      \job
      outer_layer bn.ct.\ring, \poly, \vectors, \table, \blocks, \blocks
    .endif
  .endr
  .irp count, 1, 2, 4, 8
    \job
    inner_layer bn.ct.\ring\().zip, \poly, \vectors, \table, \count, \count*\vectors/2
  .endr
.endm

/**
 * Inverse NTT in place: FIPS 203 Algorithm 10, FIPS 204 Algorithm 42, without their last step.
 *
 * The result is 128 (kem) or 256 (dsa) times too large: callers fold that factor into another
 * multiplication. Coefficients are in [0, q) before and after. Constant time.
 *
 * @param[in]     TW: the first row of an intt_table
 * @param[in] \table: GPR with the DMEM address of its second row
 * @param[in]   \job: a macro to run before each layer, or nothing
 *
 * clobbered: \table, TW
 */
.macro intt_layers ring, poly, vectors, table, job
  .irp count, 8, 4, 2, 1
    \job
    inner_layer bn.gs.\ring\().unzip, \poly, \vectors, \table, \count, (8-\count)*\vectors
  .endr
  .irp blocks, 8, 4, 2, 1
    .if \blocks < (\vectors) / 2
      \job
      outer_layer bn.gs.\ring, \poly, \vectors, \table, \blocks, 8*\vectors-2*\blocks
    .endif
  .endr
.endm
