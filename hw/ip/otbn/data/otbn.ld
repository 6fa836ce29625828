/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The layout of an OTBN application. IMEM and DMEM both start at address 0, so the load addresses
   tell them apart: they are the memories' offsets in OTBN's register map. */

OUTPUT_ARCH(riscv)
ENTRY(_imem_start)

MEMORY
{
  imem       : ORIGIN = 0,      LENGTH = 16K
  dmem       : ORIGIN = 0,      LENGTH = 16K
  scratchpad : ORIGIN = 0x4000, LENGTH = 16K
}

PHDRS
{
  text PT_LOAD FLAGS(5);
  data PT_LOAD FLAGS(6);
}

SECTIONS
{
  .text ORIGIN(imem) : AT(0x4000)
  {
    _imem_start = .;
    KEEP(*(.text.start*))
    *(.text*)
    /* This places nothing. It keeps a plain section that nothing refers to from being dropped. */
    KEEP(*(.text))
    . = ALIGN(4);
    _imem_end = .;
  } > imem :text

  .data ORIGIN(dmem) : AT(0x8000)
  {
    _dmem_data_start = .;
    *(.data*)
    KEEP(*(.data))
    . = ALIGN(4);
    _dmem_data_end = .;
  } > dmem :data

  .bss (NOLOAD) : AT(ADDR(.bss) + 0x8000) ALIGN(32)
  {
    _dmem_bss_start = .;
    *(.bss* COMMON)
    . = ALIGN(4);
    _dmem_bss_end = .;
  } > dmem :data

  _dmem_bss_offset = ABSOLUTE(_dmem_bss_start) - ABSOLUTE(_dmem_data_start);

  .scratchpad ORIGIN(scratchpad) (NOLOAD) : AT(0xc000)
  {
    *(.scratch*)
    . = ALIGN(4);
  } > scratchpad :NONE

  /* Anything else would be loaded nowhere. */
  .misplaced (NOLOAD) : { INPUT_SECTION_FLAGS(SHF_ALLOC) *(*) } > scratchpad :NONE
  ASSERT(SIZEOF(.misplaced) == 0, "a section is none of .text*, .data*, .bss* and .scratch*")
}
