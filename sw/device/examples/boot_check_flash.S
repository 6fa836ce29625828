// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// What boot_check_test.c finds in ROM and flash. BUILD.bazel makes the files.

  .globl vendor_key, boot_slot, boot_slot_len

  .section .rodata
  .balign 4
vendor_key:
  .incbin "sw/device/examples/vendor.pub"

  // This is writable only so that the test can tamper with it.
  .data
  .balign 4
boot_slot:
  .incbin "sw/device/examples/slot.dat"
1:
  .balign 4
boot_slot_len:
  .word 1b - boot_slot
