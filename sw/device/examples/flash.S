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
  include_file mldsa_key, mldsa.pub
  include_file slhdsa_key, slhdsa.pub
  include_file mldsa_signature, mldsa.sig

  // These are writable only so that the example can tamper with them.
  .data
  include_file slhdsa_signature, slhdsa.sig
  include_file boot_image, image.dat
