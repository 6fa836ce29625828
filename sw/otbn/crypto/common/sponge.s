/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Feeding the sponge from DMEM. */

.text

/**
 * Absorb a byte string. The time depends on its length alone.
 *
 * @param[in] x10: DMEM address, a multiple of 32; the string's last row is written in full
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
