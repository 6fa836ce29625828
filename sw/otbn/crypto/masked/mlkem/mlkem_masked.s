/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Masked ML-KEM (FIPS 203): every operation on every parameter set, with secrets in two shares.
   docs/masked_mlkem.md describes its interface. Algorithm and section numbers are the
   standard's. */

.equ MASKED, 1

.include "masked/common/shares.inc"
.include "abi.inc"
.include "common/buffers.inc"
.include "common/constants.inc"
.include "common/ntt.inc"
.include "common/public.inc"
.include "common/twice.inc"
.include "common/unroll.inc"
.include "common/erase.s"
.include "common/sideload.s"
.include "common/sponge.s"
.include "masked/common/sponge.inc"
.include "masked/common/sideload.s"
.include "mlkem/names.inc"
.include "mlkem/entry.inc"
.include "masked/mlkem/names.inc"
.include "masked/gadgets/kem_compress.s"
.include "masked/mlkem/memory_map.s"
.include "masked/gadgets/equal.inc"
.include "masked/gadgets/kem_b2a.inc"
.include "masked/gadgets/kem_cbd.inc"
.include "masked/gadgets/kem_refresh.s"
.include "masked/gadgets/kem_reveal.inc"
.include "mlkem/ntt.s"
.include "mlkem/multiply.s"
.include "mlkem/encode.s"
.include "mlkem/hash.s"
.include "masked/mlkem/multiply.s"
.include "masked/mlkem/noise.s"
.include "masked/mlkem/reject.s"
.include "masked/mlkem/pke.s"
.include "masked/mlkem/kem.s"

.section .text.start

/**
 * Read the mode word, set the fixed registers and run the operation.
 */
.globl mlkem_masked_start
mlkem_masked_start:
  mk.init
  sec.clear all
  read_mode
  li       x_share, SHARE
  la       x_dk, dk_s0
  la       x_ek, ek
  add      x_rho, x_ek, x_vector_bytes
  addi     x5, x0, -1
  csrrw    x0, sec_join_mask, x5
  run_operation

/* Nothing says which inputs the host wrote, so erase them all. */
bad_mode:
  .irp first, dk_s0, dk_s1
    la       x10, \first
    addi     x11, x0, HOST_SECRET_ROWS
    jal      x1, erase_rows
  .endr
  end_run
