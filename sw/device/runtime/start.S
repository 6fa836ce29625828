// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// The vector table, and the code that leads from reset to main().

  .section .vectors, "ax"
  .option push
  .option norvc
  // Ibex takes its traps here, and starts at the entry after the last of them.
  .rept 11
  j trap
  .endr
  j soc_otbn_handler
  .rept 20
  j trap
  .endr
  .globl _start
_start:
  j reset
  .option pop

  .text
reset:
  la sp, soc_stack_top
  la t0, soc_bss_start
  la t1, soc_bss_end
  j 2f
1:
  sw zero, 0(t0)
  addi t0, t0, 4
2:
  bltu t0, t1, 1b
  call main
  tail soc_exit

  .weak soc_otbn_handler
soc_otbn_handler:
trap:
  // The cause may be that the stack overflowed.
  la sp, soc_stack_top
  csrr a0, mcause
  csrr a1, mepc
  csrr a2, mtval
  tail soc_trap
