/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Modular inversion by the binary method, as RSA's key generation needs it: the simulator's
 * workload of short blocks. Every number lives in DMEM, and is reached through calls and branches.
 *
 * v = 1 / a mod modulus, for an odd modulus below 2^1023 that is prime to a. Numbers are 4 limbs of
 * 256 bits. With b = modulus, u = 1 and v = 0 at first, a = u * a0 and b = v * a0 hold throughout,
 * modulo the modulus. This is a benchmark: its time depends on its inputs.
 *
 * w31 is zero, and x21 and x22 index w1 and w2.
 */

.equ LIMBS, 4

.section .text.start
main:
  bn.xor   w31, w31, w31
  li       x21, 1
  li       x22, 2
  la       x16, a
  la       x17, b
  la       x18, u
  la       x19, v
  la       x20, modulus

.Lstep:
  lw       x5, 0(x16)
  andi     x5, x5, 1
  beq      x5, x0, .Lhalve
  addi     x10, x16, 0
  addi     x11, x17, 0
  jal      x1, is_less
  beq      x5, x0, .Lsubtract
  addi     x10, x16, 0
  addi     x11, x17, 0
  jal      x1, swap
  addi     x10, x18, 0
  addi     x11, x19, 0
  jal      x1, swap

.Lsubtract:
  addi     x10, x16, 0
  addi     x11, x17, 0
  jal      x1, subtract
  addi     x10, x18, 0
  addi     x11, x19, 0
  jal      x1, subtract
  beq      x5, x0, .Lhalve
  jal      x1, add_modulus_to_u

.Lhalve:
  addi     x10, x16, 0
  jal      x1, halve
  lw       x5, 0(x18)
  andi     x5, x5, 1
  beq      x5, x0, .Leven
  jal      x1, add_modulus_to_u
.Leven:
  addi     x10, x18, 0
  jal      x1, halve

  addi     x10, x16, 0
  addi     x6, x16, 32 * LIMBS
.Lnext_limb:
  bn.lid   x21, 0(x10++)
  bn.cmp   w31, w1
  jal      x1, carry
  bne      x5, x0, .Lstep
  bne      x10, x6, .Lnext_limb
  ecall

.text

/* Here x10 and x11 point to the operands, and x10 to the result. All clobber w1, w2 and FG0. */

/* x5 = FG0.C. */
carry:
  csrrs    x5, fg0, x0
  andi     x5, x5, 1
  ret

/* w1, w2 = a limb of each operand. Only x11 moves on. */
load_limbs:
  bn.lid   x21, 0(x10)
  bn.lid   x22, 0(x11++)
  ret

/* x5 = whether the first is less than the second. */
is_less:
  bn.cmp   w31, w31
  loopi    LIMBS
    jal      x1, load_limbs
    bn.cmpb  w1, w2
    addi     x10, x10, 32
  endloop
  jal      x0, carry

swap:
  loopi    LIMBS
    jal      x1, load_limbs
    bn.sid   x21, -32(x11)
    bn.sid   x22, 0(x10++)
  endloop
  ret

/* x5 = the borrow. */
subtract:
  bn.cmp   w31, w31
  loopi    LIMBS
    jal      x1, load_limbs
    bn.subb  w1, w1, w2
    bn.sid   x21, 0(x10++)
  endloop
  jal      x0, carry

add_modulus_to_u:
  addi     x10, x18, 0
  addi     x11, x20, 0
  bn.cmp   w31, w31
  loopi    LIMBS
    jal      x1, load_limbs
    bn.addc  w1, w1, w2
    bn.sid   x21, 0(x10++)
  endloop
  ret

halve:
  addi     x11, x10, 32
  loopi    LIMBS - 1
    jal      x1, load_limbs
    bn.rshi  w1, w2, w1 >> 1
    bn.sid   x21, 0(x10++)
  endloop
  bn.rshi  w1, w31, w2 >> 1
  bn.sid   x21, 0(x10)
  ret

.bss
.balign 32
.irp name, a, b, u, v, modulus
.globl \name
\name:
  .zero 32 * LIMBS
.endr
