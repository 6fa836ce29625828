/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* y = 2 x on additive shares, for the right PIN. If SAFE, it withstands the tests' attacks. */
.section .text.start
.ifdef SAFE
.irp i, 0, 1
  lw      x2, %lo(x\i\()_)(x0)
  sll     x3, x2, 1
  sw      x3, %lo(y\i)(x0)
  lw      x4, %lo(x\i\()_)(x0)
  lw      x5, %lo(y\i)(x0)
  sub     x5, x5, x4
  xor     x5, x5, x4
  or      x6, x6, x5
.endr
  lw      x7, %lo(pin)(x0)
  xor     x7, x7, 0x234
  or      x7, x7, x6
  xor     x7, x7, 0x739
  sw      x7, %lo(ok)(x0)
.else
  lw      x2, %lo(x0_)(x0)
  lw      x3, %lo(x1_)(x0)
  add     x2, x2, x3
  sll     x4, x2, 1
  sw      x4, %lo(y0)(x0)
  lw      x7, %lo(pin)(x0)
  li      x8, 0x234
  li      x9, 0x739
  bne     x7, x8, 1f
  sw      x9, %lo(ok)(x0)
.endif
1:
  ecall

.data
pin: .word 0
x0_: .word 0
x1_: .word 0
y0:  .word 0
y1:  .word 0
ok:  .word 0
