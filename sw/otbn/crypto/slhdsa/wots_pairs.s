/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* Quicker loops for wots_pk_gen and wots_pk_from_sig, when n is 16.

   A step's input then fits in two registers: the *head* has PK.seed and half of ADRS, and the
   *tail* the other half and the value. That saves one of the step's 18 cycles, provided that the
   tail is made while the sponge does something else. So two chains, A and B, take turns. */

.equ w_adrs_a, w_adrs
.equ w_tail_a, w2
.equ w_tail_b, w3

.macro make_head
  bn.trn1.2q w_head, w_pk_seed, w_key_pair
.endm

.macro make_tail tail, adrs, value
  bn.rshi  \tail, \value, \adrs >> 128
.endm

/* Take the result of the chain that has the sponge, and start the other chain's `tail`. */
.macro take_turn tail
  take_hash w_node
  kc.init  shake256
  kc.absorb w_head, 32
  kc.absorb \tail, 32
  kc.pad   SHAKE_PAD
.endm

/* Given chain a's or b's last result in w_node, start its next step. */
.macro step chain
  count_up w_adrs_\chain, w_adrs_\chain, ADRS_HASH
  make_tail w_tail_\chain, w_adrs_\chain, w_node
  take_turn w_tail_\chain
.endm

/* Start chain a's or b's secret, as that of w_chain. */
.macro start_secret chain
  bn.or    w0, w_chain, w_prf
  make_tail w_tail_\chain, w0, w_sk_seed
  next_chain w_adrs_\chain
  take_turn w_tail_\chain
.endm

/* A number of steps of both, which may be 0. B has the sponge before and after. */
.macro step_both count
  beq      \count, x0, .Lstepped\@
  loop     \count
    step     a
    step     b
  endloop
.Lstepped\@:
.endm

.text

/**
 * The loop of wots_pk_gen, for all the chains but the odd one. Constant time.
 *
 * @param[in,out] x10: DMEM address for the result that is in the sponge
 * @param[in,out] x11: the number of chains left
 *
 * clobbered: x5, w0, w2, w3, w_chain, w_adrs to w_node, FG0, the sponge
 */
pairs_from_secrets:
  make_head
  srli     x5, x11, 1
  andi     x11, x11, 1
  loop     x5
    start_secret a
    bn.st    w_node, 0(x10++)
    start_secret b
    loopi    W-1
      step     a
      step     b
    endloop
    bn.st    w_node, 0(x10++)
  endloop
  ret

/* The rest of wots_pk_from_sig, with its registers. Each new chain is B, and takes turns with A
   until one of them ends. The other is then A for the next chain. Between passes A has the sponge,
   and its end belongs at x10. */
.type pairs_from_sig, @function
pairs_from_sig:
  .equ x_left_a, x14   /* steps not yet started */
  .equ x_left_b, x5
  make_head
  addi     x_left_a, x0, 0
  loop     x_len
    bn.ld    w1, 0(x_in++)
    lw       x5, 0(x11)
    bltu     x_last_step, x5, .Lno_steps
    bn.broadcast w0, x5
    bn.or    w_adrs_b, w_chain, w0 << ADRS_HASH
    make_tail w_tail_b, w_adrs_b, w1
    take_turn w_tail_b
    sub      x_left_b, x_last_step, x5
    count_up w_chain, w_chain, ADRS_CHAIN
    bgeu     x_left_b, x_left_a, .La_ends

    sub      x_left_a, x_left_a, x_left_b
    addi     x_left_a, x_left_a, -1
    step_both x_left_b
    step     a
    bn.st    w_node, 0(x_end++)
    jal      x0, .Lnext_chain

.Lno_steps:
    bn.st    w1, 0(x_end++)
    count_up w_chain, w_chain, ADRS_CHAIN
    jal      x0, .Lnext_chain

.La_ends:
    addi     x6, x_left_a, 0
    sub      x_left_a, x_left_b, x_left_a
    addi     x_end, x_end, 32
    step_both x6
    bn.st    w_node, 0(x10)
    addi     x10, x_end, -32
    bn.mov   w_adrs_a, w_adrs_b
.Lnext_chain:
    addi     x11, x11, 4
  endloop

  beq      x_left_a, x0, compress_chains
  loop     x_left_a
    chain_step
  endloop
  jal      x0, compress_chains
