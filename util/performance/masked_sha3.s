/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* SHA3-256 of 32 bytes in two shares, on the masked Keccak unit. The masked adder then joins the
   digest's shares, by adding zero to them. */

.data
.balign 32
.globl shares, digest
shares:
  .zero 64
/* The padding's two ends, which are bytes 32 and 135 of the block. */
padding:
  .word 0x06, 0, 0, 0, 0, 0, 0, 0
  .word 0, 0x80000000, 0, 0, 0, 0, 0, 0

.bss
.balign 32
digest:
  .zero 32

.section .text.start
  la           x5, shares
  bn.ld        w0, 0(x5)
  bn.ld        w1, 32(x5)
  la           x5, padding
  bn.ld        w2, 0(x5)
  bn.ld        w3, 32(x5)
  mk.init
  mk.xor.s0    w0, 0
  mk.xor.s0    w2, 1
  mk.xor.s0    w3, 4
  mk.xor.s1    w1, 0
  mk.permute
  mk.read.s0   w0, 0
  bn.xor       w31, w31, w31
  mk.read.s1   w1, 0

  li           x2, -1
  csrrw        x0, sec_join_mask, x2
  sec.put      w0, w31
  nop
  sec.add.join w1, w31
  sec.get.s1   w4
  la           x5, digest
  bn.st        w4, 0(x5)
  ecall
