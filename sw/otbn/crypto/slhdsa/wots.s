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

.text

/**
 * wots_pkGen, Algorithm 6: start the public key. Constant time.
 *
 * clobbered: x5, x10, x11, w0 to w3, w_chain, w_prf, w_adrs, w_node, w23, w24, FG0, the sponge
 */
wots_pk_gen:
  first_chain
  la       x10, no_end
  addi     x11, x_len, 0
  addi     x5, x0, 16
  bne      x_n, x5, 1f
  jal      x1, chain_pairs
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
compress_chains:
  set_type w_adrs, w_key_pair, WOTS_PK
  addi     x11, x_len, 0
  take_hash w_node
  bn.st    w_node, 0(x10)
  jal      x0, compress_ends

/* For n = 16, a hash's input fills two registers: the *head* has PK.seed and half of ADRS, and the
   *tail* the other half and the value. That saves one of a step's 18 cycles, provided that the tail
   is made while another chain has the sponge. */
.equ w_head,   w23
.equ w_adrs_b, w24
.equ w_tail_a, w2
.equ w_tail_b, w3

.macro make_tail tail, adrs, value
  bn.rshi  \tail, \value, \adrs >> 128
.endm

/* Take the result of the chain that has the sponge, and start the other chain's `tail`. */
.macro change_chain tail
  take_hash w_node
  kc.init  shake256
  kc.absorb w_head, 32
  kc.absorb \tail, 32
  kc.pad   SHAKE_PAD
.endm

/* Make the tail of a chain's next step, from the result of its last. */
.macro next_tail tail, adrs
  count_up \adrs, \adrs, ADRS_HASH
  make_tail \tail, \adrs, w_node
.endm

/**
 * The loop of wots_pk_gen for n = 16, on two chains at a time. It leaves the odd one to that loop.
 *
 * @param[in,out] x10: DMEM address for the result that is in the sponge
 * @param[in,out] x11: the number of chains left
 *
 * clobbered: x5, w0, w2, w3, w_chain, w_adrs, w_node, w23, w24, FG0, the sponge
 */
chain_pairs:
  bn.trn1.2q w_head, w_pk_seed, w_key_pair
  srli     x5, x11, 1
  andi     x11, x11, 1
  loop     x5
    bn.or    w0, w_chain, w_prf
    make_tail w_tail_a, w0, w_sk_seed
    next_chain w_adrs
    change_chain w_tail_a
    bn.st    w_node, 0(x10++)
    bn.or    w0, w_chain, w_prf
    make_tail w_tail_b, w0, w_sk_seed
    next_chain w_adrs_b
    loopi    W-1
      change_chain w_tail_b
      next_tail w_tail_a, w_adrs
      change_chain w_tail_a
      next_tail w_tail_b, w_adrs_b
    endloop
    change_chain w_tail_b
    bn.st    w_node, 0(x10++)
  endloop
  ret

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
 * clobbered: x5, x6, x10 to x13, w0 to w2, w_chain, w_adrs, w_node, FG0, SB, the sponge
 */
wots_pk_from_sig:
  .equ x_end,       x12   /* the address of this chain's end */
  .equ x_last_step, x13
  bn.mov   w0, w_root
  jal      x1, wots_digits
  la       x11, digits
  la       x10, no_end    /* where the result in the sponge belongs */
  addi     x_end, x10, ends-no_end
  addi     x_last_step, x0, W-2
  bn.mov   w_chain, w_key_pair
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
