/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* A private key that the host must not see, while a signature needs the whole scratch half.

   Each packed polynomial of s1, s2 and t0 goes to its usual place in `sk`, XORed with
   SHAKE256(rho'' || that address as four bytes). rho'' never leaves the registers, and the masks
   use it with a nonce of two bytes, so no stream serves twice. K is not needed again. */

/* Go to the polynomial at the offset in a GPR in the private key. */
.macro seek_secret offset
  add      x_packed, x_key, \offset
  addi     x_secret, x_packed, 0
.endm

/* Make the next polynomial, which is of s or t0, ready to be unpacked at x_packed. */
.macro fetch_secret part
  beq      x_encrypted, x0, 1f
  jal      x1, decrypt_\part
1:
.endm

.text

/**
 * Encrypt the key at hidden_key into `sk`, and make that x_key. Constant time.
 *
 * clobbered: x5, x10 to x13, x_key, w0, w1, FG0, the sponge
 */
encrypt_key:
  addi     x10, x_key, SK_S1
  bn.ld    w0, 0(x_key)
  la       x_key, sk
  bn.st    w0, 0(x_key)
  addi     x12, x_key, SK_S1

  /* The l + k polynomials of s1 and s2, and then the k of t0. */
  lw       x11, SET_S_ROWS(x_set)
  add      x5, x_l, x_k
  loopi    2
    loop     x5
      addi     x13, x12, 0
      jal      x1, xor_stream
      nop
    endloop
    addi     x11, x0, T0_ROWS
    addi     x5, x_k, 0
  endloop
  ret

/**
 * Decrypt the next polynomial of s1 or s2, or of t0, into `work`. Constant time.
 *
 * @param[in,out] x_secret: its address in `sk`; left just past it
 * @param[out]    x_packed: the address of `work`
 *
 * clobbered: x10 to x13, x_packed, x_secret, w0, w1, FG0, the sponge
 */
decrypt_s:
  lw       x11, SET_S_ROWS(x_set)
  jal      x0, .Ldecrypt
decrypt_t0:
  addi     x11, x0, T0_ROWS
.Ldecrypt:
  la       x_packed, work
  addi     x10, x_secret, 0
  addi     x12, x_packed, 0
  addi     x13, x_secret, 0
  jal      x1, xor_stream
  addi     x_secret, x10, 0
  ret

/**
 * Copy rows, XORed with the stream of one encrypted polynomial. Constant time.
 *
 * @param[in,out] x10: DMEM address of the source; left just past it
 * @param[in]     x11: number of rows
 * @param[in,out] x12: DMEM address of the destination; left just past it
 * @param[in]     x13: the polynomial's address in `sk`
 *
 * clobbered: x10, x12, w0, w1, FG0, the sponge
 */
xor_stream:
  start_from_mask_seed x13, 4
  loop     x11
    bn.ld    w0, 0(x10++)
    kc.squeeze w1, 32
    bn.xor   w0, w0, w1
    bn.st    w0, 0(x12++)
  endloop
  ret
