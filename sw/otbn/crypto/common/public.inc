/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Marks for the simulator's taint mode: a value that was computed from secrets is public from the
   next instruction on. Each takes its reason in quotes. They add symbols, and no instructions. */

.macro public_mark id, reason
  .ifb \reason
    .error "say why this is public"
  .endif
_public_\id:
.endm

/* A GPR or a WDR. */
.macro public register, reason
  public_mark \@, "\reason"
  .if (\register) >= w0
    .set _public_\@_w, (\register) - w0
  .else
    .set _public_\@_x, (\register) - x0
  .endif
.endm

/* The four flags of group 0 or 1. */
.macro public_flags group, reason
  public_mark \@, "\reason"
  .set _public_\@_fg, \group
.endm

/* Bytes of DMEM, from the address offset + base on. The base is a GPR, which may be x0. */
.macro public_dmem offset, base, bytes, reason
  public_mark \@, "\reason"
  .set _public_\@_offset, \offset
  .set _public_\@_base, (\base) - x0
  .set _public_\@_bytes, \bytes
.endm

/* Marks for the share checker, about the next instruction. */

/* It is a `.join`, which makes a secret public. */
.macro reveal reason
  .ifb \reason
    .error "say why this may be revealed"
  .endif
_reveal_\@:
.endm

/* The random bits that it reads are share 0 or share 1 of a secret. */
.macro share index
_share_\index\()_\@:
.endm
