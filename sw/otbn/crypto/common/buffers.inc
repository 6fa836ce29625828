/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Declaring DMEM, in rows of 32 bytes. */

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

/* The linker cannot check absolute addresses. So this follows a half's last buffer, with the
   address at which that half ends. */
.macro end_of_memory limit
  .ifdef COMBINED_BUFFERS
    .if . > \limit
      .error "the buffers overflow their half of DMEM"
    .endif
  .endif
.endm

/* Give the host a symbol. In the combined image it is weak, because both applications define
   `mode`, `status` and `seed`, at the same places. */
.macro export name
  .ifdef COMBINED_BUFFERS
    .weak \name
  .else
    .globl \name
  .endif
.endm

/* Note a label's size, for the manual's memory maps. */
.macro show_in_map name, bytes
  .equ _dmem_bytes_\name, \bytes
.endm

/* A buffer of whole rows in the current section. */
.macro buffer name, bytes
  .balign 32
\name:
  .zero ((\bytes) + 31) & ~31
  show_in_map \name, (((\bytes)+31)&~31)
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
  show_in_map \name, 4
.endm
