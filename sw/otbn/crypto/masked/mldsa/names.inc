/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The names that masked ML-DSA adds to those of mldsa/names.inc. */

/* The unmasked application's files leave out what would work on a whole secret. */
.equ MASKED, 1

/* The registers of x_rho, x_key, x_encrypted and x_faults have other jobs here. */
.equ x_row,   x9    /* the address of the polynomial of w in use */
.equ x_nonce, x19   /* of the next hash that dsa_start_stream starts */
.equ x_side,  x20   /* 0 while share 0 is worked on, and SHARE_1 for share 1 */
.equ x_keep,  x29   /* the secrets that the host gets: */
.equ KEEP_SEED, 1
.equ KEEP_SK,   2

/* The address of the polynomial of s1, y or z in use. This is x_vector, until pack_z needs that. */
.equ x_slot,  x31

/* t0 is public, so make_hints finds it in the clear. */
.macro seek_secret offset
  la       x_packed, key_t0
.endm

.macro fetch_secret kind
.endm

/* End the work on one share, and turn x_side to the other. Changes x5. */
.macro next_share
  clear_all
  li       x5, SHARE_1
  sub      x_side, x5, x_side
.endm

/* A GPR = the address of the share that x_side chooses. */
.macro side_of gpr, label
  la       \gpr, \label
  add      \gpr, \gpr, x_side
.endm

/* Overwrite rows with zeros. Changes x10, x11 and w0. */
.macro erase label, rows
  la       x10, \label
  addi     x11, x0, \rows
  jal      x1, erase_rows
.endm

/* Copy two rows of the masked state, from `first` on, to stream_seed. Changes x10, w2 and w3. */
.macro squeeze_seed first
  la       x10, stream_seed
  .irp row, 0, 1
    mk_squeeze w2, w3, \first+\row
    store_shares w2, w3, 32*\row, SHARE_1+32*\row, x10
  .endr
.endm

/* Point x10 at `from` and x12 at `to`. */
.macro route from, to
  la       x10, \from
  la       x12, \to
.endm
