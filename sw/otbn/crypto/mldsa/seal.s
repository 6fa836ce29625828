/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* A private key that the host must not see, while a signature needs the whole scratch half.

   Each packed polynomial of s1, s2 and t0 goes to its usual place in `sk`, XORed with
   SHAKE256(rho'' || that address as four bytes). rho'' never leaves the registers, and the masks
   use it with a nonce of two bytes, so no stream serves twice. K is not needed again. */

.text

/**
 * Seal the key at hidden_key into `sk`, and make that x_key. Constant time.
 *
 * clobbered: x5, x10 to x13, x_key, w0, w1, FG0, the sponge
 */
seal_key:
  addi     x10, x_key, SK_S1
  bn.ld    w0, 0(x_key)
  la       x_key, sk
  bn.st    w0, 0(x_key)
  addi     x12, x_key, SK_S1

  lw       x11, SET_S_ROWS(x_set)
  add      x5, x_l, x_k
  loopi    2
    loop     x5
      addi     x13, x12, 0
      jal      x1, xor_seal
      nop
    endloop
    addi     x11, x0, T0_ROWS
    addi     x5, x_k, 0
  endloop
  ret

/**
 * Find the next packed polynomial of the private key, unsealed into `work` if need be.
 *
 * @param[in,out] x_packed: its address in `sk`; left just past it
 * @param[in]          x11: its number of rows
 * @param[out]         x10: the address to unpack from
 *
 * clobbered: x5, x10, x12, x13, x_packed, w0, w1, FG0, the sponge
 */
fetch_secret:
  addi     x10, x_packed, 0
  slli     x5, x11, 5
  add      x_packed, x_packed, x5
  bne      x_sealed, x0, 1f
  ret
1:
  addi     x13, x10, 0
  la       x12, work
  jal      x1, xor_seal
  la       x10, work
  ret

/**
 * Copy rows, XORed with the stream of one sealed polynomial. Constant time.
 *
 * @param[in,out] x10: DMEM address of the source; left just past it
 * @param[in]     x11: number of rows
 * @param[in,out] x12: DMEM address of the destination; left just past it
 * @param[in]     x13: the polynomial's address in `sk`
 *
 * clobbered: x10, x12, w0, w1, FG0, the sponge
 */
xor_seal:
  start_from_mask_seed x13, 4
  loop     x11
    bn.ld    w0, 0(x10++)
    kc.squeeze w1, 32
    bn.xor   w0, w0, w1
    bn.st    w0, 0(x12++)
  endloop
  ret
