# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

- mnemonic: add
  synopsis: Add
  operands: [grd, grs1, grs2]
  doc: >-
    `grd = grs1 + grs2`
  rv32i: true
  encoding: {scheme: R, mapping: {funct7: b0000000, funct3: b000, rd: grd, rs1: grs1, rs2: grs2}}

- mnemonic: sub
  synopsis: Subtract
  operands: [grd, grs1, grs2]
  doc: >-
    `grd = grs1 - grs2`
  rv32i: true
  encoding: {scheme: R, mapping: {funct7: b0100000, funct3: b000, rd: grd, rs1: grs1, rs2: grs2}}

- mnemonic: sll
  synopsis: Shift left
  operands: [grd, grs1, grs2]
  doc: >-
    `grd = grs1 << grs2[4:0]`
  rv32i: true
  encoding: {scheme: R, mapping: {funct7: b0000000, funct3: b001, rd: grd, rs1: grs1, rs2: grs2}}

- mnemonic: srl
  synopsis: Shift right
  operands: [grd, grs1, grs2]
  doc: >-
    `grd = grs1 >> grs2[4:0]`
  rv32i: true
  encoding: {scheme: R, mapping: {funct7: b0000000, funct3: b101, rd: grd, rs1: grs1, rs2: grs2}}

- mnemonic: sra
  synopsis: Shift right, keeping the sign
  operands: [grd, grs1, grs2]
  doc: >-
    `grd = signed(grs1) >> grs2[4:0]`
  rv32i: true
  encoding: {scheme: R, mapping: {funct7: b0100000, funct3: b101, rd: grd, rs1: grs1, rs2: grs2}}

- mnemonic: and
  synopsis: Bitwise AND
  operands: [grd, grs1, grs2]
  doc: >-
    `grd = grs1 & grs2`
  rv32i: true
  encoding: {scheme: R, mapping: {funct7: b0000000, funct3: b111, rd: grd, rs1: grs1, rs2: grs2}}

- mnemonic: or
  synopsis: Bitwise OR
  operands: [grd, grs1, grs2]
  doc: >-
    `grd = grs1 | grs2`
  rv32i: true
  encoding: {scheme: R, mapping: {funct7: b0000000, funct3: b110, rd: grd, rs1: grs1, rs2: grs2}}

- mnemonic: xor
  synopsis: Bitwise XOR
  operands: [grd, grs1, grs2]
  doc: >-
    `grd = grs1 ^ grs2`
  rv32i: true
  encoding: {scheme: R, mapping: {funct7: b0000000, funct3: b100, rd: grd, rs1: grs1, rs2: grs2}}

- mnemonic: addi
  synopsis: Add an immediate
  operands: [grd, grs1, imm]
  doc: >-
    `grd = grs1 + imm`
  rv32i: true
  encoding: {scheme: I, mapping: {opcode: b0010011, funct3: b000, rd: grd, rs1: grs1, imm: imm}}

- mnemonic: andi
  synopsis: AND with an immediate
  operands: [grd, grs1, imm]
  doc: >-
    `grd = grs1 & imm`
  rv32i: true
  encoding: {scheme: I, mapping: {opcode: b0010011, funct3: b111, rd: grd, rs1: grs1, imm: imm}}

- mnemonic: ori
  synopsis: OR with an immediate
  operands: [grd, grs1, imm]
  doc: >-
    `grd = grs1 | imm`
  rv32i: true
  encoding: {scheme: I, mapping: {opcode: b0010011, funct3: b110, rd: grd, rs1: grs1, imm: imm}}

- mnemonic: xori
  synopsis: XOR with an immediate
  operands: [grd, grs1, imm]
  doc: >-
    `grd = grs1 ^ imm`
  rv32i: true
  encoding: {scheme: I, mapping: {opcode: b0010011, funct3: b100, rd: grd, rs1: grs1, imm: imm}}

- mnemonic: slli
  synopsis: Shift left by an immediate
  operands: [grd, grs1, {name: shamt, type: uimm}]
  doc: >-
    `grd = grs1 << shamt`
  rv32i: true
  encoding:
    scheme: I-shift
    mapping: {funct7: b0000000, funct3: b001, rd: grd, rs1: grs1, shamt: shamt}

- mnemonic: srli
  synopsis: Shift right by an immediate
  operands: [grd, grs1, {name: shamt, type: uimm}]
  doc: >-
    `grd = grs1 >> shamt`
  rv32i: true
  encoding:
    scheme: I-shift
    mapping: {funct7: b0000000, funct3: b101, rd: grd, rs1: grs1, shamt: shamt}

- mnemonic: srai
  synopsis: Shift right by an immediate, keeping the sign
  operands: [grd, grs1, {name: shamt, type: uimm}]
  doc: >-
    `grd = signed(grs1) >> shamt`
  rv32i: true
  encoding:
    scheme: I-shift
    mapping: {funct7: b0100000, funct3: b101, rd: grd, rs1: grs1, shamt: shamt}

- mnemonic: lui
  synopsis: Load the upper 20 bits
  operands: [grd, {name: imm, type: uimm}]
  doc: >-
    `grd = imm << 12`
  rv32i: true
  encoding: {scheme: U, mapping: {rd: grd, imm: imm}}

- mnemonic: lw
  synopsis: Load a word
  operands: [grd, offset, grs1]
  syntax: '<grd>, <offset>(<grs1>)'
  doc: >-
    `grd = DMEM[grs1 + offset]`. The address must be a multiple of 4.
  rv32i: true
  cycles: 2
  errs: [BAD_DATA_ADDR]
  lsu: {type: mem-load, target: [offset, grs1], bytes: 4}
  iflow:
    - {to: [grd], from: [dmem]}
  encoding: {scheme: I, mapping: {opcode: b0000011, funct3: b010, rd: grd, rs1: grs1, imm: offset}}

- mnemonic: sw
  synopsis: Store a word
  operands: [grs2, offset, grs1]
  syntax: '<grs2>, <offset>(<grs1>)'
  doc: >-
    `DMEM[grs1 + offset] = grs2`. The address must be a multiple of 4.
  rv32i: true
  errs: [BAD_DATA_ADDR]
  lsu: {type: mem-store, target: [offset, grs1], bytes: 4}
  iflow:
    - {to: [dmem], from: [grs2]}
  encoding: {scheme: S, mapping: {funct3: b010, rs1: grs1, rs2: grs2, imm: offset}}

- mnemonic: beq
  synopsis: Branch if equal
  operands: [grs1, grs2, {name: offset, type: simm<<1, pc-rel: true}]
  doc: Jump to `offset` if `grs1 == grs2`. The time is the same either way.
  rv32i: true
  cycles: 2
  straight-line: false
  errs: [BAD_INSN_ADDR, LOOP]
  encoding: {scheme: B, mapping: {funct3: b000, rs1: grs1, rs2: grs2, imm: offset}}

- mnemonic: bne
  synopsis: Branch if not equal
  operands: [grs1, grs2, {name: offset, type: simm<<1, pc-rel: true}]
  doc: Jump to `offset` if `grs1 != grs2`. The time is the same either way.
  rv32i: true
  cycles: 2
  straight-line: false
  errs: [BAD_INSN_ADDR, LOOP]
  encoding: {scheme: B, mapping: {funct3: b001, rs1: grs1, rs2: grs2, imm: offset}}

- mnemonic: jal
  synopsis: Jump and link
  operands: [grd, {name: offset, type: simm<<1, pc-rel: true}]
  doc: >-
    Set `grd` to the address of the next instruction and jump to `offset`. With x1, this is a call.
  rv32i: true
  cycles: 2
  straight-line: false
  errs: [BAD_INSN_ADDR, LOOP]
  encoding: {scheme: J, mapping: {rd: grd, imm: offset}}

- mnemonic: jalr
  synopsis: Jump to a register and link
  operands: [grd, grs1, offset]
  alt-syntax: '<grd>, <offset>(<grs1>)'
  doc: >-
    Set `grd` to the address of the next instruction and jump to `grs1 + offset`. Bit 0 of the
    target is not cleared.
  rv32i: true
  cycles: 2
  straight-line: false
  errs: [BAD_INSN_ADDR, LOOP]
  iflow:
    - {to: [grd], from: []}
  encoding: {scheme: I, mapping: {opcode: b1100111, funct3: b000, rd: grd, rs1: grs1, imm: offset}}

- mnemonic: csrrs
  synopsis: Read a CSR and set bits in it
  operands: [grd, csr, grs1]
  doc: >-
    `grd = csr`, then `csr |= grs1`. With x0 as `grs1`, nothing is written.
  rv32i: true
  errs: [ILLEGAL_INSN]
  lsu: {type: csr, target: [csr]}
  iflow:
    - {to: [grd], from: [csr]}
    - {to: [csr], from: [csr, grs1], test: [grs1 != 0]}
  encoding: {scheme: I, mapping: {opcode: b1110011, funct3: b010, rd: grd, rs1: grs1, imm: csr}}

- mnemonic: csrrw
  synopsis: Read and write a CSR
  operands: [grd, csr, grs1]
  doc: >-
    `grd = csr`, then `csr = grs1`. With x0 as `grd`, nothing is read.
  rv32i: true
  errs: [ILLEGAL_INSN]
  lsu: {type: csr, target: [csr]}
  iflow:
    - {to: [grd], from: [csr]}
    - {to: [csr], from: [grs1]}
  encoding: {scheme: I, mapping: {opcode: b1110011, funct3: b001, rd: grd, rs1: grs1, imm: csr}}

- mnemonic: ecall
  synopsis: End the run
  operands: []
  doc: Stop, wipe the internal state and interrupt the host.
  rv32i: true
  straight-line: false
  encoding: {scheme: system, mapping: {funct12: b000000000000}}

- mnemonic: wfi
  synopsis: Pause for the host
  operands: []
  doc: Pause until the host's RESUME command. Illegal unless CTRL enables it.
  rv32i: true
  errs: [ILLEGAL_INSN]
  encoding: {scheme: system, mapping: {funct12: b000100000101}}

- mnemonic: loop
  synopsis: Loop a number of times given by a register
  operands: [grs, {name: bodysize, type: uimm+1}]
  doc: >-
    Run the next `bodysize` instructions `grs` times; going back to the start costs nothing. Loops
    nest eight deep. The count must not be 0, and the body must not end in a branch, a jump or a
    loop, nor where an enclosing body ends. Jumping out leaves the loop on the loop stack.
  straight-line: false
  errs: [LOOP]
  encoding: {scheme: loop, mapping: {rs1: grs, size: bodysize}}

- mnemonic: loopi
  synopsis: Loop a fixed number of times
  operands: [{name: iterations, type: uimm}, {name: bodysize, type: uimm+1}]
  doc: As `loop`, with the count in the instruction.
  constraint: nonzero-count
  straight-line: false
  errs: [LOOP]
  encoding: {scheme: loopi, mapping: {count: iterations, size: bodysize}}

# Pseudo-instructions

- mnemonic: nop
  synopsis: Do nothing
  operands: []
  doc: Changes no state.
  literal-pseudo-op: ['addi x0, x0, 0']

- mnemonic: ret
  synopsis: Return from a call
  operands: []
  doc: Pop an address from the call stack and jump to it.
  literal-pseudo-op: ['jalr x0, x1, 0']

- mnemonic: unimp
  synopsis: Raise ILLEGAL_INSN
  operands: []
  doc: Writes to a CSR that does not exist.
  literal-pseudo-op: ['csrrw x0, 0xc00, x0']

- mnemonic: li
  synopsis: Load a constant
  operands: [grd, imm]
  doc: >-
    `grd = imm`, from -2^31 to 2^32 - 1. This is one `addi` if the value fits 12 signed bits, one
    `lui` if its low 12 bits are 0, and otherwise both.
  python-pseudo-op: true

- mnemonic: la
  synopsis: Load an address
  operands: [grd, imm]
  doc: >-
    `grd = imm`, where `imm` may name a label. Always a `lui` and an `addi`.
  python-pseudo-op: true
