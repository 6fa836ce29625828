/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* An application of stock instructions: result = operand + addend + STEPS. If `action` is 1 it
   first pauses; if 2, it faults. The steps spread its image over more than one compressed block. */

.equ STEPS, 300

.section .text.start

.globl start
start:
  la       x2, action
  lw       x2, 0(x2)
  beq      x2, x0, add_up
  addi     x2, x2, -1
  beq      x2, x0, pause
  unimp
pause:
  wfi
add_up:
  la       x2, operand
  bn.lid   x0, 0(x2)
  addi     x3, x0, 1
  la       x2, addend
  bn.lid   x3, 0(x2)
  bn.add   w0, w0, w1
  .rept STEPS
    bn.addi  w0, w0, 1
  .endr
  la       x2, result
  bn.sid   x0, 0(x2)
  ecall

.data
.balign 32
addend:
  .word 1000, 1, 2, 3, 4, 5, 6, 7
.globl action
action:
  .word 0

.bss
.balign 32
.globl operand, result
operand:
  .zero 32
result:
  .zero 32
