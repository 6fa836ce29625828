/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* The implicit-rejection key J(z || c), on the masked sponge.

   Its 3 k permutations run behind decryption, which calls absorb_block whenever one has had time
   to end. The padding is written after the ciphertext, so all blocks are alike. */

/* Decryption samples no matrix. */
.equ x_block,     x_row          /* the address of the next block */
.equ x_block_end, x_column_step  /* the address past the last one */

/* x5 = the ciphertext's length in rows: 10 k + 4, and 5 more for k = 4. */
.macro ciphertext_rows
  slli     x5, x_k, 2
  add      x5, x5, x_k
  slli     x5, x5, 1
  addi     x5, x5, 4
  bne      x_k, x_four, 1f
  addi     x5, x5, 5
1:
.endm

/* Absorb the block that begins `skip` bytes into the five rows from G on, and return. */
.macro absorb_rows skip
  .if \skip
    unroll   i, 4, bn.rshi G+i, G+i+1, G+i >> 8*\skip
  .endif
  .if \skip < 24
    bn.lshi  G+4, G+4, G+4 << 192-8*\skip
  .endif
  bn.rshi  G+4, G+5, G+4 >> 192
  unroll   i, 5, mk.xor.s0 G+i, i
  mk.permute
  ret
.endm

.text

/**
 * Refresh the z of the key at x_dk, and start J on it. Constant time.
 *
 * clobbered: x5, x10, x_block, x_block_end, w0 to w31, FG0, FG1, TW, the masked state
 */
start_rejection_key:
  sec.clear all
  load_shares w0, w1, KEY_Z, SHARE+KEY_Z, x_dk
  refresh_shares w0, w1, w2
  store_shares w0, w1, KEY_Z, SHARE+KEY_Z, x_dk
  mk.init
  mk_absorb w0, w1, 0

  la       x_block, before_ct
  bn.st    w3, 0(x_block)
  ciphertext_rows
  slli     x5, x5, 5
  add      x10, x_block, x5
  unroll   i, 4, bn.st w3, (32+32*i)(x10)
  addi     x5, x0, SHAKE_PAD
  sw       x5, 32(x10)

  /* 3 k blocks are 408 k bytes. */
  srli     x5, x_vector_bytes, 4
  add      x5, x5, x_vector_bytes
  add      x_block_end, x_block, x5
  li       x5, 0x80000000
  sw       x5, -4(x_block_end)
  ret

/**
 * Absorb J's next block, if it has one, and start its permutation. Constant time.
 *
 * clobbered: x5, x6, x_block, w16 to w21, the masked state
 */
absorb_block:
  beq      x_block, x_block_end, 4f
  andi     x5, x_block, -32
  unroll   i, 5, bn.ld G+i, (32*i)(x5)
  andi     x5, x_block, 16
  andi     x6, x_block, 8
  bn.broadcast G+5, x0
  addi     x_block, x_block, SHAKE256_RATE
  bne      x5, x0, 2f
  bne      x6, x0, 1f
  absorb_rows 0
1:
  absorb_rows 8
2:
  bne      x6, x0, 3f
  absorb_rows 16
3:
  absorb_rows 24
4:
  ret
