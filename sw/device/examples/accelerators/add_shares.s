/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Convert and add masked values with the masking accelerator, which never combines their shares.

   A masked value is two rows, its shares, of eight 32-bit lanes each. Boolean shares XOR to the
   value, and arithmetic ones add up to it modulo q. This program takes x in arithmetic shares and
   y in Boolean ones, both below q. It gives (x + y) mod q in both kinds, and uses each of the
   accelerator's four operations once.

   It shows the interface only. Code that must resist power analysis also keeps the two shares of
   a value out of neighbouring instructions. */

/* mai_ctrl */
.equ START,       1
.equ A2B,         11 << 1
.equ SEC_ADD_MOD, 12 << 1
.equ B2A,         16 << 1
.equ SEC_ADD,     23 << 1

/* mai_status */
.equ BUSY, 1 << 0

/* Copy the masked value at `label` to the operand `name`: mai_in0 or mai_in1. */
.macro load_operand name, label
  la       x5, \label
  bn.lid   x0, 0(x5)
  bn.wsrw  \name\()_s0, w0
  bn.lid   x0, 32(x5)
  bn.wsrw  \name\()_s1, w0
.endm

.macro store_result label
  la       x5, \label
  bn.wsrr  w0, mai_res_s0
  bn.sid   x0, 0(x5)
  bn.wsrr  w0, mai_res_s1
  bn.sid   x0, 32(x5)
.endm

/* Run an operation to its end. A program with other work to do could do it before it polls. */
.macro run operation
  li       x5, \operation | START
  csrrw    x0, mai_ctrl, x5
.Lpoll\@:
  csrrs    x5, mai_status, x0
  andi     x5, x5, BUSY
  bne      x5, x0, .Lpoll\@
.endm

.section .text.start

.globl start
start:
  /* The accelerator takes q from the low word of MOD. */
  la       x5, modulus
  lw       x6, 0(x5)
  csrrw    x0, mod0, x6

  /* x, from arithmetic shares to Boolean ones. */
  load_operand mai_in0, x
  run      A2B
  store_result partial

  /* The modular addition wants q taken off one operand. -q is public, so 0 is its second share. */
  sub      x6, x0, x6
  la       x5, minus_q
  loopi    8
    sw       x6, 0(x5)
    sw       x0, 32(x5)
    addi     x5, x5, 4
  endloop
  load_operand mai_in0, partial
  load_operand mai_in1, minus_q
  run      SEC_ADD
  store_result partial

  /* (x + y) mod q. */
  load_operand mai_in0, partial
  load_operand mai_in1, y
  run      SEC_ADD_MOD
  store_result boolean_sum

  /* The same, from Boolean shares to arithmetic ones. */
  load_operand mai_in0, boolean_sum
  run      B2A
  store_result arithmetic_sum
  ecall

.bss
.balign 32
.globl x, y, boolean_sum, arithmetic_sum, modulus
x:
  .zero 64
y:
  .zero 64
boolean_sum:
  .zero 64
arithmetic_sum:
  .zero 64
modulus:
  .zero 4

.section .scratchpad
.balign 32
partial:
  .zero 64
minus_q:
  .zero 64
