# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

- mnemonic: bn.add
  synopsis: Add
  operands:
    - wrd
    - wrs1
    - wrs2
    - &shift-type {name: shift_type, type: 'enum(<<,>>)'}
    - &shift-bits {name: shift_bits, type: uimm<<3}
    - &flag-group {name: flag_group, type: uimm}
  syntax: &shifted '<wrd>, <wrs1>, <wrs2>[ <shift_type> <shift_bits>][, FG<flag_group>]'
  doc: >-
    `wrd = wrs1 + wrs2'`. Sets C, M, L and Z.
  iflow:
    - {to: [wrd, flags-all], from: [wrs1, wrs2]}
  encoding:
    scheme: bn-shifted
    mapping:
      {opcode: b0101011, funct3: b000, rd: wrd, rs1: wrs1, rs2: wrs2, fg: flag_group,
       right: shift_type, bytes: shift_bits}

- mnemonic: bn.sub
  synopsis: Subtract
  operands: [wrd, wrs1, wrs2, *shift-type, *shift-bits, *flag-group]
  syntax: *shifted
  doc: >-
    `wrd = wrs1 - wrs2'`. Sets C to the borrow, and M, L and Z.
  iflow:
    - {to: [wrd, flags-all], from: [wrs1, wrs2]}
  encoding:
    scheme: bn-shifted
    mapping:
      {opcode: b0101011, funct3: b001, rd: wrd, rs1: wrs1, rs2: wrs2, fg: flag_group,
       right: shift_type, bytes: shift_bits}

- mnemonic: bn.addc
  synopsis: Add with carry
  operands: [wrd, wrs1, wrs2, *shift-type, *shift-bits, *flag-group]
  syntax: *shifted
  doc: >-
    `wrd = wrs1 + wrs2' + C`. Sets C, M, L and Z.
  iflow:
    - {to: [wrd, flags-all], from: [wrs1, wrs2, flags-c]}
  encoding:
    scheme: bn-shifted
    mapping:
      {opcode: b0101011, funct3: b010, rd: wrd, rs1: wrs1, rs2: wrs2, fg: flag_group,
       right: shift_type, bytes: shift_bits}

- mnemonic: bn.subb
  synopsis: Subtract with borrow
  operands: [wrd, wrs1, wrs2, *shift-type, *shift-bits, *flag-group]
  syntax: *shifted
  doc: >-
    `wrd = wrs1 - wrs2' - C`. Sets C to the borrow, and M, L and Z.
  iflow:
    - {to: [wrd, flags-all], from: [wrs1, wrs2, flags-c]}
  encoding:
    scheme: bn-shifted
    mapping:
      {opcode: b0101011, funct3: b011, rd: wrd, rs1: wrs1, rs2: wrs2, fg: flag_group,
       right: shift_type, bytes: shift_bits}

- mnemonic: bn.addi
  synopsis: Add an immediate
  operands: [wrd, wrs, {name: imm, type: uimm}, *flag-group]
  syntax: '<wrd>, <wrs>, <imm>[, FG<flag_group>]'
  doc: >-
    `wrd = wrs + imm`. Sets C, M, L and Z.
  iflow:
    - {to: [wrd, flags-all], from: [wrs]}
  encoding: {scheme: bn-imm, mapping: {sub: b0, rd: wrd, rs1: wrs, imm: imm, fg: flag_group}}

- mnemonic: bn.subi
  synopsis: Subtract an immediate
  operands: [wrd, wrs, {name: imm, type: uimm}, *flag-group]
  syntax: '<wrd>, <wrs>, <imm>[, FG<flag_group>]'
  doc: >-
    `wrd = wrs - imm`. Sets C, M, L and Z.
  iflow:
    - {to: [wrd, flags-all], from: [wrs]}
  encoding: {scheme: bn-imm, mapping: {sub: b1, rd: wrd, rs1: wrs, imm: imm, fg: flag_group}}

- mnemonic: bn.addm
  synopsis: Add modulo MOD
  operands: [wrd, wrs1, wrs2]
  doc: >-
    `wrd = wrs1 + wrs2`, less MOD if the 257-bit sum is at least MOD.
  iflow:
    - {to: [wrd], from: [wrs1, wrs2, mod]}
  encoding: {scheme: bn-mod, mapping: {sub: b0, rd: wrd, rs1: wrs1, rs2: wrs2}}

- mnemonic: bn.subm
  synopsis: Subtract modulo MOD
  operands: [wrd, wrs1, wrs2]
  doc: >-
    `wrd = wrs1 - wrs2`, plus MOD if the difference is negative.
  iflow:
    - {to: [wrd], from: [wrs1, wrs2, mod]}
  encoding: {scheme: bn-mod, mapping: {sub: b1, rd: wrd, rs1: wrs1, rs2: wrs2}}

- mnemonic: bn.and
  synopsis: Bitwise AND
  operands: [wrd, wrs1, wrs2, *shift-type, *shift-bits, *flag-group]
  syntax: *shifted
  doc: >-
    `wrd = wrs1 & wrs2'`. Sets M, L and Z.
  iflow:
    - {to: [wrd, flags-m, flags-l, flags-z], from: [wrs1, wrs2]}
  encoding:
    scheme: bn-shifted
    mapping:
      {opcode: b1111011, funct3: b010, rd: wrd, rs1: wrs1, rs2: wrs2, fg: flag_group,
       right: shift_type, bytes: shift_bits}

- mnemonic: bn.or
  synopsis: Bitwise OR
  operands: [wrd, wrs1, wrs2, *shift-type, *shift-bits, *flag-group]
  syntax: *shifted
  doc: >-
    `wrd = wrs1 | wrs2'`. Sets M, L and Z.
  iflow:
    - {to: [wrd, flags-m, flags-l, flags-z], from: [wrs1, wrs2]}
  encoding:
    scheme: bn-shifted
    mapping:
      {opcode: b1111011, funct3: b100, rd: wrd, rs1: wrs1, rs2: wrs2, fg: flag_group,
       right: shift_type, bytes: shift_bits}

- mnemonic: bn.xor
  synopsis: Bitwise XOR
  operands: [wrd, wrs1, wrs2, *shift-type, *shift-bits, *flag-group]
  syntax: *shifted
  doc: >-
    `wrd = wrs1 ^ wrs2'`. Sets M, L and Z.
  iflow:
    - {to: [wrd, flags-m, flags-l, flags-z], from: [wrs1, wrs2]}
  encoding:
    scheme: bn-shifted
    mapping:
      {opcode: b1111011, funct3: b110, rd: wrd, rs1: wrs1, rs2: wrs2, fg: flag_group,
       right: shift_type, bytes: shift_bits}

- mnemonic: bn.not
  synopsis: Bitwise NOT
  operands: [wrd, wrs, *shift-type, *shift-bits, *flag-group]
  syntax: '<wrd>, <wrs>[ <shift_type> <shift_bits>][, FG<flag_group>]'
  doc: >-
    `wrd = ~wrs'`. Sets M, L and Z.
  iflow:
    - {to: [wrd, flags-m, flags-l, flags-z], from: [wrs]}
  encoding:
    scheme: bn-shifted
    mapping:
      {opcode: b1111011, funct3: b101, rd: wrd, rs2: wrs, fg: flag_group, right: shift_type,
       bytes: shift_bits}

- mnemonic: bn.rshi
  synopsis: Shift a pair of registers right
  operands: [wrd, wrs1, wrs2, {name: imm, type: uimm}]
  syntax: '<wrd>, <wrs1>, <wrs2> >> <imm>'
  doc: >-
    `wrd = {wrs1, wrs2} >> imm`
  encoding:
    scheme: bn-funnel
    mapping: {opcode: b1111011, rd: wrd, rs1: wrs1, rs2: wrs2, imm: imm}

- mnemonic: bn.sel
  synopsis: Select by a flag
  operands: [wrd, wrs1, wrs2, *flag-group, {name: flag, type: 'enum(C,M,L,Z)'}]
  syntax: '<wrd>, <wrs1>, <wrs2>, [FG<flag_group>.]<flag>'
  doc: >-
    `wrd = flag ? wrs1 : wrs2`
  iflow:
    - {to: [wrd], from: [wrs1, wrs2, flags-c], test: [flag == 0]}
    - {to: [wrd], from: [wrs1, wrs2, flags-m], test: [flag == 1]}
    - {to: [wrd], from: [wrs1, wrs2, flags-l], test: [flag == 2]}
    - {to: [wrd], from: [wrs1, wrs2, flags-z], test: [flag == 3]}
  encoding:
    scheme: bn-select
    mapping: {rd: wrd, rs1: wrs1, rs2: wrs2, fg: flag_group, flag: flag}

- mnemonic: bn.cmp
  synopsis: Compare
  operands: [wrs1, wrs2, *shift-type, *shift-bits, *flag-group]
  syntax: '<wrs1>, <wrs2>[ <shift_type> <shift_bits>][, FG<flag_group>]'
  doc: Set the flags as `bn.sub` does, and keep no result.
  iflow:
    - {to: [flags-all], from: [wrs1, wrs2]}
  encoding:
    scheme: bn-shifted
    mapping:
      {opcode: b0001011, funct3: b001, rs1: wrs1, rs2: wrs2, fg: flag_group, right: shift_type,
       bytes: shift_bits}

- mnemonic: bn.cmpb
  synopsis: Compare with borrow
  operands: [wrs1, wrs2, *shift-type, *shift-bits, *flag-group]
  syntax: '<wrs1>, <wrs2>[ <shift_type> <shift_bits>][, FG<flag_group>]'
  doc: Set the flags as `bn.subb` does, and keep no result.
  iflow:
    - {to: [flags-all], from: [wrs1, wrs2, flags-c]}
  encoding:
    scheme: bn-shifted
    mapping:
      {opcode: b0001011, funct3: b011, rs1: wrs1, rs2: wrs2, fg: flag_group, right: shift_type,
       bytes: shift_bits}

- mnemonic: bn.lid
  synopsis: Load a register chosen by a GPR
  operands:
    - {name: grd, type: grs}
    - grs1
    - {name: offset, type: simm<<5}
    - {name: grs1_inc, type: option(++)}
    - {name: grd_inc, type: option(++)}
  syntax: '<grd>[<grd_inc>], <offset>(<grs1>[<grs1_inc>])'
  doc: >-
    `w[grd] = DMEM[grs1 + offset]`. The address must be a multiple of 32. `++` adds 32 to the
    address register or 1 to the index register afterwards; only one may have it.
  cycles: 2
  errs: [BAD_DATA_ADDR, ILLEGAL_INSN]
  constraint: one-increment
  lsu: {type: mem-load, target: [offset, grs1], bytes: 32}
  iflow:
    - {to: [wref-grd], from: [dmem]}
    - {to: [grd], from: [grd], test: [grd_inc == 1]}
    - {to: [grs1], from: [grs1], test: [grs1_inc == 1]}
  encoding:
    scheme: bn-memory
    mapping:
      {funct3: b100, rs1: grs1, rs2: grd, offset: offset, rs1_inc: grs1_inc, rs2_inc: grd_inc}

- mnemonic: bn.sid
  synopsis: Store a register chosen by a GPR
  operands:
    - grs1
    - grs2
    - {name: offset, type: simm<<5}
    - {name: grs1_inc, type: option(++)}
    - {name: grs2_inc, type: option(++)}
  syntax: '<grs2>[<grs2_inc>], <offset>(<grs1>[<grs1_inc>])'
  doc: >-
    `DMEM[grs1 + offset] = w[grs2]`, with the address and `++` as in `bn.lid`.
  cycles: 2
  errs: [BAD_DATA_ADDR, ILLEGAL_INSN]
  constraint: one-increment
  lsu: {type: mem-store, target: [offset, grs1], bytes: 32}
  iflow:
    - {to: [dmem], from: [wref-grs2]}
    - {to: [grs2], from: [grs2], test: [grs2_inc == 1]}
    - {to: [grs1], from: [grs1], test: [grs1_inc == 1]}
  encoding:
    scheme: bn-memory
    mapping:
      {funct3: b101, rs1: grs1, rs2: grs2, offset: offset, rs1_inc: grs1_inc, rs2_inc: grs2_inc}

- mnemonic: bn.mov
  synopsis: Copy a register
  operands: [wrd, wrs]
  doc: >-
    `wrd = wrs`
  encoding: {scheme: bn-move, mapping: {rd: wrd, rs1: wrs}}

- mnemonic: bn.movr
  synopsis: Copy between registers chosen by GPRs
  operands:
    - {name: grd, type: grs}
    - grs
    - {name: grd_inc, type: option(++)}
    - {name: grs_inc, type: option(++)}
  syntax: '<grd>[<grd_inc>], <grs>[<grs_inc>]'
  doc: >-
    `w[grd] = w[grs]`. `++` adds 1 to its register afterwards; only one may have it.
  cycles: 2
  errs: [ILLEGAL_INSN]
  constraint: one-increment
  iflow:
    - {to: [wref-grd], from: [wref-grs]}
    - {to: [grd], from: [grd], test: [grd_inc == 1]}
    - {to: [grs], from: [grs], test: [grs_inc == 1]}
  encoding:
    scheme: bn-move-indirect
    mapping: {rs1: grs, rs2: grd, rs1_inc: grs_inc, rs2_inc: grd_inc}

- mnemonic: bn.wsrr
  synopsis: Read a WSR
  operands: [wrd, wsr]
  doc: >-
    `wrd = wsr`
  errs: [ILLEGAL_INSN, KEY_INVALID]
  lsu: {type: wsr-load, target: [wsr]}
  iflow:
    - {to: [wrd], from: [wsr]}
  encoding: {scheme: bn-wsr, mapping: {write: b0, rd: wrd, wsr: wsr}}

- mnemonic: bn.wsrw
  synopsis: Write a WSR
  operands: [wsr, wrs]
  doc: >-
    `wsr = wrs`
  errs: [ILLEGAL_INSN]
  lsu: {type: wsr-store, target: [wsr]}
  iflow:
    - {to: [wsr], from: [wrs]}
  encoding: {scheme: bn-wsr, mapping: {write: b1, rs1: wrs, wsr: wsr}}

- mnemonic: bn.mulqacc
  synopsis: Multiply two quarters and accumulate
  operands:
    - &zero-acc {name: zero_acc, type: option(.z)}
    - wrs1
    - &quarter1 {name: wrs1_qwsel, type: uimm}
    - wrs2
    - &quarter2 {name: wrs2_qwsel, type: uimm}
    - &acc-shift {name: acc_shift_imm, type: uimm<<6}
  syntax: '[<zero_acc>] <wrs1>.<wrs1_qwsel>, <wrs2>.<wrs2_qwsel>, <acc_shift_imm>'
  doc: >-
    `ACC += (a * b) << acc_shift_imm`, where `a` and `b` are the chosen 64-bit quarters of `wrs1`
    and `wrs2`. `.z` clears ACC first.
  glued-ops: true
  iflow:
    - {to: [acc], from: [wrs1, wrs2]}
    - {to: [acc], from: [acc], test: [zero_acc == 0]}
  encoding:
    scheme: bn-mac
    mapping:
      {so: b0, half: b0, zero: zero_acc, rs1: wrs1, quarter1: wrs1_qwsel, rs2: wrs2,
       quarter2: wrs2_qwsel, shift: acc_shift_imm}

- mnemonic: bn.mulqacc.wo
  synopsis: Multiply, accumulate and write out
  operands: [*zero-acc, wrd, wrs1, *quarter1, wrs2, *quarter2, *acc-shift, *flag-group]
  syntax: >-
    [<zero_acc>] <wrd>, <wrs1>.<wrs1_qwsel>, <wrs2>.<wrs2_qwsel>, <acc_shift_imm>[, FG<flag_group>]
  doc: As `bn.mulqacc`, then `wrd = ACC`. Sets M, L and Z.
  glued-ops: true
  iflow:
    - {to: [acc, wrd, flags-m, flags-l, flags-z], from: [wrs1, wrs2]}
    - {to: [acc, wrd, flags-m, flags-l, flags-z], from: [acc], test: [zero_acc == 0]}
  encoding:
    scheme: bn-mac
    mapping:
      {so: b0, half: b1, rd: wrd, fg: flag_group, zero: zero_acc, rs1: wrs1, quarter1: wrs1_qwsel,
       rs2: wrs2, quarter2: wrs2_qwsel, shift: acc_shift_imm}

- mnemonic: bn.mulqacc.so
  synopsis: Multiply, accumulate and shift out
  operands:
    - *zero-acc
    - wrd
    - {name: wrd_hwsel, type: 'enum(L,U)'}
    - wrs1
    - *quarter1
    - wrs2
    - *quarter2
    - *acc-shift
    - *flag-group
  syntax: >-
    [<zero_acc>] <wrd>.<wrd_hwsel>, <wrs1>.<wrs1_qwsel>, <wrs2>.<wrs2_qwsel>, <acc_shift_imm>[,
    FG<flag_group>]
  doc: >-
    As `bn.mulqacc`; then the low 128 bits of ACC go to the lower (`L`) or upper (`U`) half of
    `wrd`, and `ACC >>= 128`. The lower half sets L and Z. The upper half sets M, and clears Z
    unless it is 0.
  glued-ops: true
  iflow:
    - {to: [wrd], from: [wrd]}
    - {to: [acc, wrd, flags-z], from: [wrs1, wrs2]}
    - {to: [acc, wrd, flags-z], from: [acc], test: [zero_acc == 0]}
    - {to: [flags-l], from: [wrs1, wrs2], test: [wrd_hwsel == 0]}
    - {to: [flags-l], from: [acc], test: [wrd_hwsel == 0, zero_acc == 0]}
    - {to: [flags-m], from: [wrs1, wrs2], test: [wrd_hwsel == 1]}
    - {to: [flags-m], from: [acc], test: [wrd_hwsel == 1, zero_acc == 0]}
    - {to: [flags-z], from: [flags-z], test: [wrd_hwsel == 1]}
  encoding:
    scheme: bn-mac
    mapping:
      {so: b1, half: wrd_hwsel, rd: wrd, fg: flag_group, zero: zero_acc, rs1: wrs1,
       quarter1: wrs1_qwsel, rs2: wrs2, quarter2: wrs2_qwsel, shift: acc_shift_imm}
