/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Where the buffers of both applications begin: past the tables of both. */
.equ COMBINED_BUFFERS, 0x1400
