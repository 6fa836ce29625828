// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// What secure_boot.c finds in flash. BUILD.bazel makes the files.

.macro include_file symbol, file
  .balign 4
  .globl \symbol
\symbol:
  .incbin "sw/device/examples/\file"
.endm

  .section .rodata
  include_file boot_key, boot.pub
  include_file boot_signature, image.sig

  .data
  include_file boot_image, image.dat
