/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* WOTS+: FIPS 205, section 5. Each routine works on the key pair w_key_pair. */

/* chain, Algorithm 5, while the value so far is still in the sponge: start one more step. w_adrs is
   the address of the step before. */
.macro chain_step
  count_up w_adrs, w_adrs, ADRS_HASH
  take_hash w_node
  start_hash w_adrs, w_node
.endm

/* Begin with chain 0, and with the type that makes a chain's address that of its secret. */
.macro first_chain
  bn.mov   w_chain, w_key_pair
  bn.addi  w0, w_one, WOTS_PRF-1
  bn.lshi  w_prf, w0, w0 << ADRS_TYPE
.endm

/* Give `adrs` the address of the step before step 0 of w_chain, and move w_chain on. */
.macro next_chain adrs
  bn.sub   \adrs, w_chain, w_one << ADRS_HASH
  count_up w_chain, w_chain, ADRS_CHAIN
.endm

.equ x_end,       x12   /* the address of this chain's end */
.equ x_last_step, x13   /* W - 2 */

.text

/**
 * wots_pkGen, Algorithm 6: start the public key. Constant time.
 *
 * clobbered: x5, x10, x11, w0 to w3, w_chain, w_prf to w_node, FG0, the sponge
 */
wots_pk_gen:
  first_chain
  la       x10, no_end
  addi     x11, x_len, 0
  addi     x5, x0, 16
  bne      x_n, x5, 1f
  jal      x1, pairs_from_secrets
1:
  loop     x11
    bn.or    w_adrs, w_chain, w_prf
    take_hash w_node
    start_hash w_adrs, w_sk_seed
    bn.st    w_node, 0(x10++)
    next_chain w_adrs
    loopi    W-1
      chain_step
    endloop
    nop
  endloop
  /* Falls through. */

/**
 * Take the last chain's end, and start the public key from all the ends.
 *
 * @param[in] x10: DMEM address for that end
 *
 * clobbered: x5, x10, x11, w0, w1, w_adrs, w_node, FG0, the sponge
 */
.type compress_chains, @function
compress_chains:
  set_type w_adrs, w_key_pair, WOTS_PK
  addi     x11, x_len, 0
  take_hash w_node
  bn.st    w_node, 0(x10)
  jal      x0, compress_ends

/**
 * Write the `digits` of a message and of its checksum: Algorithm 7, lines 1 to 7.
 *
 * @param[in] w0: the message
 *
 * clobbered: x5, x6, x10, x11, w0 to w2, SB
 */
wots_digits:
  public   w0, "any verifier computes the roots that are signed"
  la       x10, wots_message
  bn.st    w0, 0(x10)
  la       x11, digits
  bn.broadcast w2, x0
  srli     x5, x_n, 2
  bn.ldp.8s w0, LG_W, x10++
  loop     x5
    /* base_2b takes a byte's high digit first. */
    bn.trn2.8s w1, w0, w0
    bn.trn1.8s w1, w1, w0
    bn.addv.8s w2, w2, w1
    bn.ldp.8s w0, LG_W, x10++   /* the last pass may read on into `digits` */
    bn.st    w1, 0(x11++)
  endloop

  /* The checksum is the sum of W - 1 - digit, over 2 n digits. */
  .irp bits, 128, 64, 32
    bn.rshi  w1, w2, w2 >> \bits
    bn.addv.8s w2, w2, w1
  .endr
  bn.st    w2, 0(x11)
  lw       x6, 0(x11)
  slli     x5, x_n, LG_W+1
  sub      x5, x5, x_n
  sub      x5, x5, x_n
  sub      x5, x5, x6
  .irp digit, 2, 1, 0
    andi     x6, x5, W-1
    sw       x6, 4*\digit(x11)
    srli     x5, x5, LG_W
  .endr
  ret

/**
 * wots_sign, Algorithm 7, of w_signed. The time depends on the message alone.
 *
 * @param[in,out] x_out: DMEM address for the signature; left just past it
 *
 * clobbered: x5, x6, x10, x11, w0 to w2, w_chain, w_prf, w_adrs, w_node, FG0, SB, the sponge
 */
wots_sign:
  bn.mov   w0, w_signed
  jal      x1, wots_digits
  la       x11, digits
  first_chain
  loop     x_len
    bn.or    w_adrs, w_chain, w_prf
    start_hash w_adrs, w_sk_seed
    next_chain w_adrs
    lw       x5, 0(x11)
    addi     x11, x11, 4
    beq      x5, x0, 1f
    loop     x5
      chain_step
    endloop
1:
    take_hash w_node
    bn.st    w_node, 0(x_out++)
  endloop
  ret

/**
 * wots_pkFromSig, Algorithm 8, for the message w_root: start the public key.
 *
 * @param[in,out] x_in: DMEM address of the signature; left just past it
 *
 * clobbered: x5, x6, x10 to x14, w0 to w3, w_chain, w_adrs to w_node, FG0, SB, the sponge
 */
wots_pk_from_sig:
  bn.mov   w0, w_root
  jal      x1, wots_digits
  la       x11, digits
  la       x10, no_end    /* where the result in the sponge belongs */
  addi     x_end, x10, ends-no_end
  addi     x_last_step, x0, W-2
  bn.mov   w_chain, w_key_pair
  addi     x5, x0, 16
  beq      x_n, x5, pairs_from_sig
  loop     x_len
    bn.ld    w2, 0(x_in++)
    lw       x5, 0(x11)
    bltu     x_last_step, x5, 1f
    bn.broadcast w0, x5
    bn.or    w_adrs, w_chain, w0 << ADRS_HASH
    take_hash w_node
    start_hash w_adrs, w2
    bn.st    w_node, 0(x10)
    addi     x10, x_end, 0
    sub      x5, x_last_step, x5
    beq      x5, x0, 1f
    loop     x5
      chain_step
    endloop
1:
    /* This is the end of a chain with no steps left. Any other's is stored over it later. */
    bn.st    w2, 0(x_end++)
    count_up w_chain, w_chain, ADRS_CHAIN
    addi     x11, x11, 4
  endloop
  jal      x0, compress_chains
