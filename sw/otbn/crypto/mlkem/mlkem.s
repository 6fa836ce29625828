/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The ML-KEM application (FIPS 203): every operation on every parameter set, chosen by the mode
   word. docs/mlkem.md describes its interface. Algorithm and section numbers are the standard's. */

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
.include "mlkem/names.inc"
.include "mlkem/entry.inc"
.include "mlkem/memory_map.s"
.include "mlkem/noise.inc"
.include "mlkem/ntt.s"
.include "mlkem/multiply.s"
.include "mlkem/encode.s"
.include "mlkem/hash.s"
.include "mlkem/pke.s"
.include "mlkem/kem.s"
.include "common/end_of_tables.inc"

.section .text.start

/**
 * Read the mode word, set the fixed registers of names.inc and run the operation.
 */
.globl mlkem_start
mlkem_start:
  read_mode
  la       x_dk, dk
  run_operation

/* Nothing says which inputs the host wrote, so erase them all. */
bad_mode:
  la       x10, seed
  addi     x11, x0, BUFFER_ROWS
  jal      x1, erase_rows
  end_run
