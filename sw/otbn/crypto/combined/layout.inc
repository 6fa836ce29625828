/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Where the buffers of both applications begin: past the tables of both, which may each take half
   of this. */
.equ COMBINED_BUFFERS, 0x1400
