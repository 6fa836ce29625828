/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Reading the mode word x_mode of a signature scheme. Needs the application's `bad_mode`. */

.equ MESSAGE_FLAGS, MSG_MASK | (0xff << HASH_SHIFT)

/* Refuse the values of the key's source and of the pre-hash function that have no meaning.
   Changes x5 to x7. */
.macro check_mode_fields
  li       x5, KEY_MASK
  and      x6, x_mode, x5
  beq      x6, x5, bad_mode

  /* A pre-hashed message names one of the hash functions, and nothing else names any. */
  srli     x7, x_mode, HASH_SHIFT
  li       x5, MSG_MASK
  and      x6, x_mode, x5
  li       x5, MSG_PREHASH
  bne      x6, x5, 1f
  addi     x7, x7, -1
  addi     x5, x0, PREHASH_FUNCTIONS
  bltu     x7, x5, 2f
1:
  bne      x7, x0, bad_mode
2:
.endm

/* If x6 is `op`, run `target`; but the mode word may have no flags other than these. */
.macro operation op, target, flags
  addi     x5, x0, \op
  bne      x6, x5, 1f
  li       x5, 0xffffffff ^ (OP_MASK | SET_MASK | \flags)
  and      x5, x_mode, x5
  beq      x5, x0, \target
1:
.endm
