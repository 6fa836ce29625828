/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Declaring, copying and erasing DMEM, in rows of 32 bytes. */

/* Begin the buffers of the host's half, or of the scratch half. In the combined image the two
   applications' buffers overlay each other, so there they are absolute addresses. */
.macro host_memory
  .ifdef COMBINED_BUFFERS
    .struct COMBINED_BUFFERS
  .else
    .bss
    .balign 32
  .endif
.endm

.macro scratch_memory
  .ifdef COMBINED_BUFFERS
    .struct 0x4000
  .else
    .section .scratchpad
  .endif
.endm

/* Both applications have `mode`, `status` and `seed`, at the same places. */
.macro export name
  .ifdef COMBINED_BUFFERS
    .weak \name
  .else
    .globl \name
  .endif
.endm

/* A buffer of whole rows in the current section. */
.macro buffer name, bytes
  .balign 32
\name:
  .zero ((\bytes) + 31) & ~31
.endm

/* A buffer that the host reads or writes. */
.macro host_buffer name, bytes
  export \name
  buffer \name, \bytes
.endm

/* A word that the host reads or writes. */
.macro host_word name
  export \name
\name:
  .zero 4
.endm

.text

/**
 * Overwrite rows with zeros.
 *
 * @param[in,out] x10: DMEM address; left just past the rows
 * @param[in]     x11: number of rows, at least 1
 * @param[out]     w0: zero
 *
 * clobbered: x10, w0, FG0
 */
erase_rows:
  bn.xor   w0, w0, w0
  loop     x11
    bn.st    w0, 0(x10++)
  endloop
  ret

/**
 * Copy rows.
 *
 * @param[in,out] x10: DMEM address of the source; left just past it
 * @param[in]     x11: number of rows, at least 1
 * @param[in,out] x12: DMEM address of the destination; left just past it
 *
 * clobbered: x10, x12, w0
 */
copy_rows:
  loop     x11
    bn.ld    w0, 0(x10++)
    bn.st    w0, 0(x12++)
  endloop
  ret
