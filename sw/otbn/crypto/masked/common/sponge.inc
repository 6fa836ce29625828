/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* SHA-3 and SHAKE on the masked Keccak state, for messages whose layout is known at assembly time.

   The state has no position: a message is XORed into it by rows of 32 bytes. SHAKE256 of a secret
   of 32 bytes in w0 and w1, into w2 and w3, is

       mk.init
       mk_absorb  w0, w1, 0
       mk_pad     SHAKE_PAD, 32, SHAKE256_RATE, w4, w5
       mk_squeeze w2, w3, 0

   A public row goes in with mk.xor.s0. The permutation that mk_pad starts runs in the background
   until the next mk instruction. */

.equ SHAKE256_RATE, 136
.equ SHA3_512_RATE, 72

/* XOR a secret into a row. Ends with a gap. */
.macro mk_absorb s0, s1, row
  mk.xor.s0 \s0, \row
  gap
  mk.xor.s1 \s1, \row
  gap
.endm

/* Read a row. Ends with a gap. */
.macro mk_squeeze s0, s1, row
  mk.read.s0 \s0, \row
  gap
  mk.read.s1 \s1, \row
  gap
.endm

/* XOR a GPR into the state from byte `position` on. Its bytes that are not zero must lie in one
   row. Changes the WDR `temp`; the WDR `zero` holds zero. */
.macro mk_absorb_word gpr, position, temp, zero
  bn.broadcast \temp, \gpr
  bn.rshi  \temp, \zero, \temp >> 224
  .if (\position) % 32
    bn.lshi  \temp, \temp, \temp << 8*((\position)%32)
  .endif
  mk.xor.s0 \temp, (\position)/32
.endm

/* Add the padding's last bit, and start the permutation. Changes the WDR `temp`. */
.macro mk_end_padding rate, temp
  .if \rate == SHAKE256_RATE || \rate == SHA3_512_RATE
    with_constant last_pad_bit, bn.ld \temp,
  .else
    .error "last_pad_bit is not for this rate"
  .endif
  mk.xor.s0 \temp, (\rate)/32
  mk.permute
.endm

/* End a message whose last block has `length` bytes, and start the permutation. Changes x5 and the
   WDR `temp`, and leaves zero in the WDR `zero`. */
.macro mk_pad domain, length, rate, temp, zero
  bn.broadcast \zero, x0
  addi     x5, x0, \domain
  mk_absorb_word x5, \length, \temp, \zero
  mk_end_padding \rate, \temp
.endm

.data
.balign 32

/* At both rates, a block ends with the eighth byte of a row. */
last_pad_bit:
  .zero 7
  .byte 0x80
  .balign 32, 0
