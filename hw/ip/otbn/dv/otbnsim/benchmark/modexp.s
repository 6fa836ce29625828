/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/*
 * 2048-bit modular exponentiation on stock instructions: the simulator's big-number workload.
 *
 * power = base^exponent mod modulus, for an odd modulus. Numbers are 8 limbs of 256 bits, and
 * R = 2^2048. The caller also gives r_squared = R^2 mod modulus, inverse = -1/modulus mod 2^256,
 * and exponent_limbs, from 1 to 8. Every exponent bit costs a square and a multiplication.
 *
 * Throughout, w31 is zero, x21 is 1 and x22 is 2, so that they index w1 and w2.
 */

.equ LIMBS, 8
.equ SUM, 4                     /* the Montgomery sum is w4..w13 */

.section .text.start
main:
  bn.xor   w31, w31, w31
  li       x21, 1
  li       x22, 2
  la       x5, inverse
  li       x6, 21
  bn.lid   x6, 0(x5)

  /* Into Montgomery form: base = base * R, power = R. */
  la       x10, base
  la       x11, r_squared
  la       x12, base
  jal      x1, montgomery_multiply
  la       x10, one
  la       x12, power
  jal      x1, montgomery_multiply

  la       x5, exponent_limbs
  lw       x16, 0(x5)
  slli     x17, x16, 5
  la       x5, exponent
  add      x17, x17, x5
  loop     x16
    addi     x17, x17, -32
    li       x5, 22
    bn.lid   x5, 0(x17)
    loopi    256
      jal      x1, square_and_multiply
      bn.add   w22, w22, w22
    endloop
    nop
  endloop

  la       x10, one
  la       x11, power
  la       x12, power
  jal      x1, montgomery_multiply
  ecall

.text

/**
 * power = power^2, times base if the top bit of w22 is set.
 *
 * clobbered: x5, x6, x10 to x12, x14, w0 to w13, w20, FG0
 */
square_and_multiply:
  la       x10, power
  la       x11, power
  la       x12, power
  jal      x1, montgomery_multiply
  la       x10, base
  la       x12, product
  jal      x1, montgomery_multiply
  la       x12, product
  bn.or    w1, w22, w22
  loopi    LIMBS
    bn.lid   x21, 0(x11)
    bn.lid   x22, 0(x12++)
    bn.sel   w1, w2, w1, M
    bn.sid   x21, 0(x11++)
  endloop
  ret

/**
 * result = a * b / R mod modulus, fully reduced. The result may be a or b.
 *
 * @param[in] x10: DMEM address of a
 * @param[in] x11: DMEM address of b, which is less than the modulus
 * @param[in] x12: DMEM address of the result
 * @param[in] w21: inverse
 *
 * clobbered: x5, x6, x10, x12, x14, w0 to w13, w20, FG0
 */
montgomery_multiply:
  li       x5, SUM
  li       x6, 31
  loopi    LIMBS + 2
    bn.movr  x5++, x6
  endloop

  loopi    LIMBS
    bn.lid   x0, 0(x10++)
    addi     x14, x11, 0
    jal      x1, add_multiple

    /* Add the multiple of the modulus that clears the lowest limb, and drop that limb. */
    bn.mov   w0, w4
    bn.mov   w1, w21
    jal      x1, multiply_limbs
    bn.mov   w0, w2
    la       x14, modulus
    jal      x1, add_multiple
    li       x5, SUM
    loopi    LIMBS + 1
      addi     x6, x5, 1
      bn.movr  x5++, x6
    endloop
    bn.mov   w13, w31
  endloop

  /* Store sum - modulus, then put the sum back if that borrowed. */
  li       x5, SUM
  la       x14, modulus
  addi     x6, x12, 0
  bn.cmp   w31, w31
  loopi    LIMBS
    bn.movr  x21, x5++
    bn.lid   x22, 0(x14++)
    bn.subb  w1, w1, w2
    bn.sid   x21, 0(x6++)
  endloop
  bn.cmpb  w12, w31
  li       x5, SUM
  loopi    LIMBS
    bn.movr  x21, x5++
    bn.lid   x22, 0(x12)
    bn.sel   w1, w1, w2, C
    bn.sid   x21, 0(x12++)
  endloop
  ret

/**
 * sum += w0 * the number at x14.
 *
 * clobbered: x5, x14, w1 to w3, w20, FG0
 */
add_multiple:
  li       x5, SUM
  bn.mov   w20, w31
  loopi    LIMBS
    bn.lid   x21, 0(x14++)
    jal      x1, multiply_limbs
    bn.movr  x21, x5
    bn.add   w2, w2, w1
    bn.addc  w3, w3, w31
    bn.add   w1, w2, w20
    bn.addc  w20, w3, w31
    bn.movr  x5++, x21
  endloop
  bn.add   w12, w12, w20
  bn.addc  w13, w13, w31
  ret

/**
 * {w3, w2} = w0 * w1, by columns of 64 bits.
 *
 * clobbered: ACC, FG0
 */
multiply_limbs:
  bn.mulqacc.z  w0.0, w1.0, 0
  bn.mulqacc    w0.0, w1.1, 64
  bn.mulqacc.so w2.L, w0.1, w1.0, 64
  bn.mulqacc    w0.0, w1.2, 0
  bn.mulqacc    w0.1, w1.1, 0
  bn.mulqacc    w0.2, w1.0, 0
  bn.mulqacc    w0.0, w1.3, 64
  bn.mulqacc    w0.1, w1.2, 64
  bn.mulqacc    w0.2, w1.1, 64
  bn.mulqacc.so w2.U, w0.3, w1.0, 64
  bn.mulqacc    w0.1, w1.3, 0
  bn.mulqacc    w0.2, w1.2, 0
  bn.mulqacc    w0.3, w1.1, 0
  bn.mulqacc    w0.2, w1.3, 64
  bn.mulqacc.so w3.L, w0.3, w1.2, 64
  bn.mulqacc.so w3.U, w0.3, w1.3, 0
  ret

.data
.balign 32
one:
  .word 1
  .zero 32 * LIMBS - 4

.bss
.balign 32
.irp name, base, exponent, modulus, r_squared, power, product
\name:
  .zero 32 * LIMBS
.endr
inverse:
  .zero 32
exponent_limbs:
  .zero 4
