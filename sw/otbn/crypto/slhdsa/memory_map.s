/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The buffers of the SLH-DSA application, with the sizes of the largest sets. */

/* Values of 24 bytes are packed and unpacked four at a time, which runs over the end. */
.equ SPARE_BYTES, 64
.equ SPARE_ROWS,  3

/* What the host sees: one row of words, and the standard's byte strings. */
  host_memory
  host_word   mode
  host_word   status
  host_word   request
  host_word   part_len
  host_word   sig_len
  host_word   ctx_len
  host_word   msg_len
  host_word   msg_next

/* The secret inputs adjoin, to be erased together. A private key begins with its seeds. */
  host_buffer rnd, MAX_N
  export      seed
seed:
  host_buffer sk, 3*32+SPARE_BYTES
.equ SECRET_ROWS, (. - rnd) / 32

  host_buffer pk, 2*MAX_N+SPARE_BYTES
.equ PK_ROWS, (. - pk) / 32
  host_buffer root, MAX_N

/* These three adjoin too. */
  host_buffer ctx, 255
  host_buffer msg, MSG_CHUNK
.equ MESSAGE_ROWS, (. - ctx) / 32
  host_buffer sig, 32*(PART_ROWS+SPARE_ROWS)

/* What it does not see: mostly values, one in each row. */
  scratch_memory
scratch_start:

/* A place in the hypertree: the words of an ADRS, but little-endian. The signer has its own. */
.equ POSITION_LAYER,     0
.equ POSITION_TREE_HIGH, 8
.equ POSITION_TREE_LOW,  12
.equ POSITION_LEAF,      20
  buffer      position, 32
  buffer      signer_position, 32

/* For each FORS tree i, the leaf that the digest selects: i 2^a + indices[i]. */
  buffer      fors_leaves, 4*MAX_K

/* A value that WOTS+ signs, and its digits with those of the checksum, one in each word. */
  buffer      wots_message, MAX_N
  buffer      digits, 4*MAX_LEN

/* For each height, a node that waits for its right sibling. */
  buffer      node_stack, 32*MAX_HEIGHT

/* What T compresses: the ends of the chains, or the roots of the FORS trees. A loop that stores
   each result while the next is hashed has none yet in its first pass: that goes to `no_end`. */
  buffer      no_end, 32
  buffer      ends, 32*MAX_LEN

/* A part of the signature, or a key on its way in or out. */
  buffer      part, 32*(PART_ROWS+SPARE_ROWS)
.equ ROWS_BEFORE_PART, (part - scratch_start) / 32

/* Four values, and after them the byte string of a sideloaded key's three seeds. */
.equ sideloaded_seeds, part + 4 * 32
.equ KEY_ROWS,         4 + 3
