/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Feeding the sponge from DMEM. */

/* SHA3-256 and SHAKE256 have a rate of 136 bytes, so a group of 17 rows is exactly four blocks. */
.equ RATE,       136
.equ GROUP_ROWS, 17
.equ HEAD,       w16  /* the first row of a block; the other four follow it */

/* Absorb a group from the start of a block: HEAD, and then 16 rows from x10, which moves on.

   An absorb that crosses a block's end waits for the permutation. Here rows are split at the
   blocks' ends instead, so each permutation hides the statement `job` and the next loads.
   Changes w16 to w20. */
.macro absorb_group job:vararg
  .irp block, 0, 1, 2, 3
    .set .Lskip, (RATE * \block) % 32
    .if .Lskip
      bn.rshi  HEAD, HEAD+4, HEAD+4 >> 8*.Lskip
    .endif
    unroll   i, 4, bn.ld HEAD+1+i, 0(x10++)
    kc.absorb HEAD, 32-.Lskip
    unroll   i, 3, kc.absorb HEAD+1+i, 32
    kc.absorb HEAD+4, RATE-(128-.Lskip)
    \job
  .endr
.endm

.text

/**
 * Absorb a byte string. The time depends on its length alone.
 *
 * @param[in] x10: DMEM address, a multiple of 32; all of the last row must be readable
 * @param[in] x11: length in bytes, 0 allowed
 *
 * clobbered: x5, x10, x11, w0, w1, the sponge
 */
.type absorb_bytes, @function
absorb_bytes:
  srli     x5, x11, 6
  beq      x5, x0, 1f
  loop     x5
    bn.ld    w0, 0(x10++)
    bn.ld    w1, 0(x10++)
    kc.absorb w0, 32
    kc.absorb w1, 32
  endloop
1:
  andi     x11, x11, 63
  beq      x11, x0, 2f
  bn.ld    w0, 0(x10++)
  addi     x5, x0, 32
  kc.absorbn w0, x11
  bgeu     x5, x11, 2f
  bn.ld    w0, 0(x10++)
  addi     x11, x11, -32
  kc.absorbn w0, x11
2:
  ret
