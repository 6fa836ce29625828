/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The simulated system's RAM (hw/top_pqc/rtl/soc_pkg.sv). The image is loaded above the stack. */

OUTPUT_ARCH(riscv)
ENTRY(_start)

MEMORY {
  stack : ORIGIN = 0x10000000, LENGTH = 8K
  ram : ORIGIN = 0x10000000 + 8K, LENGTH = 1M - 8K
}

PHDRS {
  code PT_LOAD FLAGS(5);
  data PT_LOAD FLAGS(6);
}

soc_stack_top = ORIGIN(stack) + LENGTH(stack);

SECTIONS {
  .text : {
    KEEP(*(.vectors))
    *(.text .text.*)
  } > ram :code

  .rodata : { *(.rodata .rodata.* .srodata .srodata.*) } > ram :code

  .data : { *(.data .data.* .sdata .sdata.*) } > ram :data

  .bss (NOLOAD) : ALIGN(4) {
    soc_bss_start = .;
    *(.bss .bss.* .sbss .sbss.* COMMON)
    . = ALIGN(4);
    soc_bss_end = .;
  } > ram :data

  .noinit (NOLOAD) : { *(.noinit) } > ram :data
}
