/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Save URND's state and restore it, to get the same random numbers a second time.

   A program that is short of memory can so keep the 177 bits of that state in place of a long mask.
   This one masks a buffer, forgets the mask, and later takes it off again.

   The host must have set CTRL.urnd_ctrl_enabled. Without it the commands do nothing, and no error
   says so. */

/* urnd_ctrl */
.equ STOP,    1 << 0
.equ START,   1 << 1
.equ RESTORE, 1 << 2

/* urnd_status */
.equ ENABLED, 1 << 0

.equ STATE_WORDS, 6
.equ ROWS,        8

.equ w_before_mask, w10
.equ w_latest,      w11

/* Changes x5. */
.macro command bit
  li       x5, \bit
  csrrw    x0, urnd_ctrl, x5
.endm

/* Stop the generator, and copy its state to a register. */
.macro save register
  command  STOP
  bn.wsrr  \register, urnd_state
.endm

/* Stop the generator, since it would advance between the words, and write a state back to it. */
.macro restore register
  command  STOP|RESTORE
  loopi    STATE_WORDS
    bn.wsrw  urnd_state, \register
    bn.rshi  \register, \register, \register >> 32
  endloop
.endm

.section .text.start

.globl start
start:
  csrrs    x5, urnd_status, x0
  andi     x5, x5, ENABLED
  la       x6, enabled
  sw       x5, 0(x6)

  save     w_before_mask
  la       x10, plain
  la       x11, masked
  jal      x1, xor_mask

  /* Other work would go here, and may use URND as it likes. */

  save     w_latest
  restore  w_before_mask
  la       x10, masked
  la       x11, unmasked
  jal      x1, xor_mask

  /* Go on from where the generator had got to, or the numbers of that other work would repeat. */
  restore  w_latest
  command  START
  ecall

.text

/**
 * Start the generator, and XOR its numbers onto a buffer.
 *
 * A running generator advances in every cycle. So a state gives the same numbers again only if
 * they are read the same number of cycles after START, which is why that command is in here.
 *
 * @param[in] x10: DMEM address of ROWS rows
 * @param[in] x11: DMEM address for the result
 *
 * clobbered: x5, x10, x11, w0, w1, FG0
 */
xor_mask:
  command  START
  loopi    ROWS
    bn.lid   x0, 0(x10++)
    bn.wsrr  w1, urnd
    bn.xor   w0, w0, w1
    bn.sid   x0, 0(x11++)
  endloop
  ret

.bss
.balign 32
.globl plain, masked, unmasked, enabled
plain:
  .zero 32 * ROWS
masked:
  .zero 32 * ROWS
unmasked:
  .zero 32 * ROWS
enabled:
  .zero 4
