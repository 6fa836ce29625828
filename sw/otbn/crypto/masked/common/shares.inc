/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Keeping two shares apart, by the rules of docs/masking.md. Include this before any other data. */

.include "common/low_memory.inc"

/* The first row of DMEM is zero, so that x0 addresses something neutral. */
  .zero 32

/* `op` with a last operand that addresses a row of .data, whose label has been defined. */
.macro with_constant label, op:vararg
  \op      (\label-data_start)(x0)
.endm

/* A neutral instruction, between uses of the two shares. */
.macro gap
  nop
.endm

/* The same after a late instruction. */
.macro late_gap
  nop
  nop
.endm

/* Each of the next four removes a share from a place, and is a gap too. */

.macro clear_flags
  csrrw    x0, flags, x0
.endm

/* TW, and the row that the RAM read last. */
.macro clear_read
  bn.ldt   0(x0)
.endm

/* The row that the RAM wrote last: a word is repeated across the whole row. If a read follows at
   once, also the last write that a read delayed. */
.macro clear_write
  sw       x0, 0(x0)
.endm

/* SB, the row that the RAM read last, and a WDR. It is late. */
.macro clear_buffer wdr
  bn.ldp.16h \wdr, 1, x0++
.endm

/* Remove shares from all places but DMEM, ACC, LEFT and the masked units. */
.macro clear_all
  clear_write
  clear_buffer w0
  clear_read
  clear_flags
  sec.clear all
.endm

/* The next macros move a value in two XOR shares. Each ends with a gap, and needs no share in the
   flags or in the RAM's last row. What they overwrite is neutral or of the same share. */

/* Load from offset0(base) and offset1(base). Changes TW. */
.macro load_shares s0, s1, offset0, offset1, base
  bn.ld    \s0, \offset0(\base)
  clear_read
  bn.ld    \s1, \offset1(\base)
  clear_read
  gap
.endm

/* Store to offset0(base) and offset1(base). */
.macro store_shares s0, s1, offset0, offset1, base
  bn.st    \s0, \offset0(\base)
  clear_write
  bn.st    \s1, \offset1(\base)
  clear_write
.endm

/* Fetch the masked adder's oldest result. */
.macro fetch_shares s0, s1
  sec.get.s0 \s0
  gap
  sec.get.s1 \s1
  gap
.endm

/* Give the value a new sharing. Changes the flags and the WDR `mask`. */
.macro refresh_shares s0, s1, mask
  bn.wsrr  \mask, urnd
  bn.xor   \s0, \s0, \mask
  clear_flags
  bn.xor   \s1, \s1, \mask
  clear_flags
.endm

/* Draw a new secret from RND. A third value is drawn between its shares and dropped, so that one
   share does not replace the other in RND's cache. */
.macro fresh_shares s0, s1
  share    0
  bn.wsrr  \s0, rnd
  bn.wsrr  \s1, rnd
  share    1
  bn.wsrr  \s1, rnd
  gap
.endm

/* A secret that the host reads or writes: NAME_s0 and NAME_s1. */
.macro host_shares name, bytes
  host_buffer \name\()_s0, \bytes
  host_buffer \name\()_s1, \bytes
.endm
