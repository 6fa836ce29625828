/* Copyright The otbn-pqc Authors. */
/* SPDX-License-Identifier: Apache-2.0 */

/* A short run through each part of a stock OTBN. smoke_test.exp has the results. */

.section .text.start
  /* The base ALU. A number as the last operand selects the immediate form. */
  li            x2, 0x87654321
  li            x3, 12
  add           x4, x2, x3
  sub           x4, x4, x2
  add           x4, x4, 4
  and           x5, x2, 0x7f0
  or            x5, x5, x3
  xor           x5, x5, -1
  sll           x6, x2, 4
  srl           x7, x2, x3
  sra           x8, x2, 28

  /* Words of DMEM, loops and calls. */
  la            x9, word
  sw            x2, 0(x9)
  lw            x9, 0(x9)
  li            x10, 0
  loopi         3, 4
    loop          x3, 2
      jal           x1, count
      nop
    nop
  beq           x10, x0, fail
  bne           x9, x2, fail

  /* Rows of DMEM, and indirect moves: w0 to w2 = 2^256 - 1. */
  bn.xor        w31, w31, w31
  bn.not        w0, w31
  li            x11, 0
  la            x12, row
  bn.sid        x11++, 0(x12)
  bn.lid        x11++, 0(x12)
  bn.movr       x11, x0

  /* The wide ALU and its flags. */
  bn.addi       w3, w31, 7
  bn.add        w4, w1, w3, FG1
  bn.addc       w5, w3, w3 << 8, FG1
  bn.sub        w6, w31, w3
  csrrs         x12, fg0, x0
  bn.sel        w7, w3, w4, FG0.C
  bn.rshi       w8, w3, w2 >> 248
  bn.addi       w9, w31, 11
  bn.wsrw       mod, w9
  bn.addm       w9, w3, w3
  bn.subm       w10, w4, w3

  /* The multiplier: (2^64 - 1)^2. */
  bn.mulqacc.z  w0.0, w1.1, 0
  bn.mulqacc.wo w11, w31.0, w31.0, 0

  /* Vectors of eight lanes. */
  bn.addv.8s    w12, w0, w3
  bn.mulv.8s    w13, w12, w12

  /* The masking accelerator adds 7 and 11, each in shares under a mask from URND. */
  bn.wsrr       w14, urnd
  bn.wsrw       mai_in0_s0, w14
  bn.wsrw       mai_in1_s0, w14
  bn.xor        w15, w14, w3
  bn.wsrw       mai_in0_s1, w15
  bn.wsrr       w15, mod
  bn.xor        w15, w14, w15
  bn.wsrw       mai_in1_s1, w15
  li            x13, 23 << 1 | 1
  csrrw         x0, mai_ctrl, x13
1:
  csrrs         x13, mai_status, x0
  and           x13, x13, 1
  bne           x13, x0, 1b
  bn.wsrr       w14, mai_res_s0
  bn.wsrr       w15, mai_res_s1
  bn.xor        w14, w14, w15
  bn.mov        w15, w31
  ecall

count:
  add           x10, x10, 1
  ret

fail:
  unimp

.bss
.balign 32
row:
  .zero 32
word:
  .zero 4
