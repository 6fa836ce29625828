/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Compress (FIPS 203 section 4.2.1) of a polynomial in shares mod q.

   Compress_d(x) is the quotient c in 2^d x + 1664 = c q + l, mod 2^d. As q is odd, the low d bits
   of the remainder say as much as c does, and no more. With r = q - 1 - l:

       r = (1664 - 2^d x) mod q,    r = c q + 1664 (mod 2^d)

   r is linear in x, so each share gives a share of it, and one masked subtraction turns those into
   XOR shares. For d up to 7, the low d bits of r are c itself.

   Here x = a p + b e + offset, for a product p and noise e. The including program defines Q, and
   SHARE, the distance in DMEM from share 0 to share 1. */

.equ COMPRESS_ZERO,    w16
.equ COMPRESS_SUM0,    w17  /* and the next: share 0 of r, for even and odd vectors */
.equ COMPRESS_NOISE0,  w19
.equ COMPRESS_RESULT0, w20
.equ COMPRESS_NOISE1,  w23
.equ COMPRESS_RESULT1, w22  /* in the other bank than COMPRESS_NOISE1 */

/* The constants for one d, a, b and offset. Share 1 of e has the factor b1, which is b unless e
   is public. */
.macro compress_row d, a, b, b1, offset
  .set .Lstep, Q - (1 << \d)
  twiddle (.Lstep*(\a)), Q
  twiddle (.Lstep*(\b)), Q
  twiddle ((\a)<<\d), Q
  twiddle ((\b1)<<\d), Q
  twiddle (((Q+(\offset))<<\d)+Q-1664), Q
  .word ((1 << \d) - 1) * 0x10001
  twiddle 1664, Q
  power_mod .Linverse, Q-(1<<11), Q-2, Q
  twiddle .Linverse, Q
.endm

/* `body`, if vector n exists. */
.macro if_vector n, body:vararg
  .if (\n) >= 0 && (\n) < 16
    \body
  .endif
.endm

/* Launch vector n, prepare the next two and finish earlier ones. Loading the constants again
   is the gap, as it also removes a share from the RAM's last read. */
.macro compress_step n, joined
  if_vector \n+1, bn.ld COMPRESS_SUM0+(\n+1)%2, (32*(\n+1))(x10)
  if_vector \n+1, bn.ld COMPRESS_NOISE0, (32*(\n+1))(x11)
  if_vector \n+1, bn.qmult.kem COMPRESS_SUM0+(\n+1)%2, COMPRESS_SUM0+(\n+1)%2, tw[0]
  if_vector \n, sec.put COMPRESS_SUM0+\n%2, COMPRESS_ZERO
  .if !\joined
    if_vector \n-2, sec.get.s0 COMPRESS_RESULT0
    if_vector \n-2, bn.st COMPRESS_RESULT0, (32*(\n-2))(x10)
  .endif
  if_vector \n+1, bn.qmac.kem COMPRESS_SUM0+(\n+1)%2, COMPRESS_NOISE0, tw[1]
  .if \n >= -1 && (\n < 16 || (\n < 18 && !\joined))
    bn.ldt   0(x12)
  .endif

  if_vector \n, bn.qaddt.kem w0+\n, w0+\n, tw[4]
  if_vector \n+1, bn.ld COMPRESS_NOISE1, (SHARE+32*(\n+1))(x11)
  .if \joined
    if_vector \n-2, sec.get.s1 COMPRESS_RESULT1
    .if \n >= 0 && \n < 16
      reveal   "the ciphertext of an encapsulation, which is its public output"
      sec.subq.kem.join COMPRESS_ZERO, w0+\n
    .endif
  .else
    if_vector \n-2, sec.get.s1 w0+\n-2
    if_vector \n, sec.subq.kem COMPRESS_ZERO, w0+\n
  .endif
  if_vector \n+2, bn.qmult.kem w0+\n+2, w0+\n+2, tw[2]
  if_vector \n+1, bn.qmac.kem w0+\n+1, COMPRESS_NOISE1, tw[3]
  .if \n < 15 || (\n < 17 && !\joined)
    bn.ldt   0(x12)
  .endif

  /* Any x with the same low bits of r has the same c, and Compress_11 has the bits of all d. */
  .if \joined
    if_vector \n-2, bn.qsubt.kem w0+\n-2, COMPRESS_RESULT1, tw[6]
    if_vector \n-3, bn.qmult.kem w0+\n-3, w0+\n-3, tw[7]
    if_vector \n-4, bn.compress w0+\n-4, w0+\n-4, 11
  .elseif \n == 14
    gap
  .endif
.endm

.macro compress_steps joined
  sec.clear high
  bn.ldt   0(x12)
  unroll   step, 22, compress_step (step-2), \joined
.endm

.text

/**
 * XOR shares of r, in the low 12 bits of each lane. Constant time.
 *
 * @param[in]            x10: DMEM address of share 0 of p, which share 0 of r replaces
 * @param[in,out] w0 to w15: share 1 of p, then of r
 * @param[in]            x11: DMEM address of share 0 of e
 * @param[in]            x12: DMEM address of a compress_row
 *
 * clobbered: w0 to w31, TW
 */
compress_to_shares:
  clear_write
  compress_steps 0
  ret

/**
 * Reveal Compress_d(x). The inputs are those of compress_to_shares. Constant time.
 *
 * @param[out] w0 to w15: the result, in the low d bits of each lane
 * @param[out] sec_join_mask: all ones
 *
 * clobbered: x5, w0 to w31, TW
 */
compress_and_reveal:
  lw       x5, 20(x12)
  csrrw    x0, sec_join_mask, x5
  compress_steps 1
  addi     x5, x0, -1
  csrrw    x0, sec_join_mask, x5
  ret
