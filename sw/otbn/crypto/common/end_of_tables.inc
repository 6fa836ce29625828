/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Include this after all of an application's data, which begins at `tables`.

   In the combined image, each application's data may take half of what lies below COMBINED_BUFFERS.
   `.if` cannot measure across an alignment, but `.org` can: a true condition is -1, and the
   assembler refuses to move backwards. */
.ifdef COMBINED_BUFFERS
  .data
.Lend_of_tables:
  .org . + (.Lend_of_tables - tables > COMBINED_BUFFERS / 2)
.endif
