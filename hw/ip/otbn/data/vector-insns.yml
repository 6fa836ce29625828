# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

- mnemonic: bn.addv
  synopsis: Add lanes
  operands: [&elen {name: elen, type: enum(.8s)}, wrd, wrs1, wrs2]
  syntax: '<elen> <wrd>, <wrs1>, <wrs2>'
  doc: >-
    `wrd = wrs1 + wrs2` in each lane.
  glued-ops: true
  encoding:
    scheme: vec-add
    mapping: {sub: b0, mod: b0, lanes: elen, rd: wrd, rs1: wrs1, rs2: wrs2}

- mnemonic: bn.subv
  synopsis: Subtract lanes
  operands: [*elen, wrd, wrs1, wrs2]
  syntax: '<elen> <wrd>, <wrs1>, <wrs2>'
  doc: >-
    `wrd = wrs1 - wrs2` in each lane.
  glued-ops: true
  encoding:
    scheme: vec-add
    mapping: {sub: b1, mod: b0, lanes: elen, rd: wrd, rs1: wrs1, rs2: wrs2}

- mnemonic: bn.addvm
  synopsis: Add lanes modulo q
  operands: [*elen, wrd, wrs1, wrs2]
  syntax: '<elen> <wrd>, <wrs1>, <wrs2>'
  doc: >-
    `wrd = wrs1 + wrs2` in each lane, less q if the sum is at least q.
  glued-ops: true
  iflow:
    - {to: [wrd], from: [wrs1, wrs2, mod]}
  encoding:
    scheme: vec-add
    mapping: {sub: b0, mod: b1, lanes: elen, rd: wrd, rs1: wrs1, rs2: wrs2}

- mnemonic: bn.subvm
  synopsis: Subtract lanes modulo q
  operands: [*elen, wrd, wrs1, wrs2]
  syntax: '<elen> <wrd>, <wrs1>, <wrs2>'
  doc: >-
    `wrd = wrs1 - wrs2` in each lane, plus q if the difference is negative.
  glued-ops: true
  iflow:
    - {to: [wrd], from: [wrs1, wrs2, mod]}
  encoding:
    scheme: vec-add
    mapping: {sub: b1, mod: b1, lanes: elen, rd: wrd, rs1: wrs1, rs2: wrs2}

- mnemonic: bn.mulv
  synopsis: Multiply lanes
  operands: [*elen, wrd, wrs1, wrs2]
  syntax: '<elen> <wrd>, <wrs1>, <wrs2>'
  doc: >-
    `wrd = wrs1 * wrs2` in each lane. Leaves a random value in ACC.
  glued-ops: true
  cycles: 4
  iflow:
    - {to: [wrd], from: [wrs1, wrs2]}
    - {to: [acc], from: [urnd]}
  encoding:
    scheme: vec-mul
    mapping: {funct3: b011, by_lane: b0, lanes: elen, rd: wrd, rs1: wrs1, rs2: wrs2}

- mnemonic: bn.mulvl
  synopsis: Multiply lanes by one lane
  operands: [*elen, wrd, wrs1, wrs2, {name: lane, type: uimm}]
  syntax: '<elen> <wrd>, <wrs1>, <wrs2>, <lane>'
  doc: As `bn.mulv`, with lane `lane` of `wrs2` as every second factor.
  glued-ops: true
  cycles: 4
  iflow:
    - {to: [wrd], from: [wrs1, wrs2]}
    - {to: [acc], from: [urnd]}
  encoding:
    scheme: vec-mul
    mapping: {funct3: b011, by_lane: b1, lanes: elen, rd: wrd, rs1: wrs1, rs2: wrs2, lane: lane}

- mnemonic: bn.mulvm
  synopsis: Multiply lanes and Montgomery-reduce
  operands: [*elen, wrd, wrs1, wrs2]
  syntax: '<elen> <wrd>, <wrs1>, <wrs2>'
  doc: >-
    With `c = wrs1 * wrs2` in each lane, `wrd = (c + (c * mu mod 2^32) * q) >> 32`. There is no
    final subtraction. Leaves a random value in ACC.
  glued-ops: true
  cycles: 12
  iflow:
    - {to: [wrd], from: [wrs1, wrs2, mod]}
    - {to: [acc], from: [urnd]}
  encoding:
    scheme: vec-mul
    mapping: {funct3: b100, by_lane: b0, lanes: elen, rd: wrd, rs1: wrs1, rs2: wrs2}

- mnemonic: bn.mulvml
  synopsis: Multiply lanes by one lane and Montgomery-reduce
  operands: [*elen, wrd, wrs1, wrs2, {name: lane, type: uimm}]
  syntax: '<elen> <wrd>, <wrs1>, <wrs2>, <lane>'
  doc: As `bn.mulvm`, with lane `lane` of `wrs2` as every second factor.
  glued-ops: true
  cycles: 12
  iflow:
    - {to: [wrd], from: [wrs1, wrs2, mod]}
    - {to: [acc], from: [urnd]}
  encoding:
    scheme: vec-mul
    mapping: {funct3: b100, by_lane: b1, lanes: elen, rd: wrd, rs1: wrs1, rs2: wrs2, lane: lane}

- mnemonic: bn.trn1
  synopsis: Interleave the even lanes
  operands: [{name: elen, type: 'enum(.8s,.4d,.2q)'}, wrd, wrs1, wrs2]
  syntax: '<elen> <wrd>, <wrs1>, <wrs2>'
  doc: Lanes 2k and 2k + 1 of `wrd` are lane 2k of `wrs1` and of `wrs2`.
  glued-ops: true
  encoding: {scheme: vec-transpose, mapping: {odd: b0, lanes: elen, rd: wrd, rs1: wrs1, rs2: wrs2}}

- mnemonic: bn.trn2
  synopsis: Interleave the odd lanes
  operands: [{name: elen, type: 'enum(.8s,.4d,.2q)'}, wrd, wrs1, wrs2]
  syntax: '<elen> <wrd>, <wrs1>, <wrs2>'
  doc: Lanes 2k and 2k + 1 of `wrd` are lane 2k + 1 of `wrs1` and of `wrs2`.
  glued-ops: true
  encoding: {scheme: vec-transpose, mapping: {odd: b1, lanes: elen, rd: wrd, rs1: wrs1, rs2: wrs2}}

- mnemonic: bn.shv
  synopsis: Shift lanes
  operands:
    - *elen
    - wrd
    - wrs
    - {name: shift_type, type: 'enum(<<,>>)'}
    - {name: shift_bits, type: uimm}
  syntax: '<elen> <wrd>, <wrs> <shift_type> <shift_bits>'
  doc: Shift each lane of `wrs`, filling with zeros.
  glued-ops: true
  encoding:
    scheme: vec-shift
    mapping: {right: shift_type, lanes: elen, rd: wrd, rs2: wrs, rs1: shift_bits}

- mnemonic: bn.unpk
  synopsis: Unpack 24-bit fields
  operands: [wrd, wrs1, wrs2, {name: shift_bits, type: uimm<<6}]
  doc: Lane k of `wrd` is the k-th 24-bit field of `{wrs1, wrs2} >> shift_bits`.
  encoding:
    scheme: vec-pack
    mapping: {pack: b0, shift: shift_bits, rd: wrd, rs1: wrs1, rs2: wrs2}

- mnemonic: bn.pack
  synopsis: Pack 24-bit fields
  operands: [wrd, wrs1, wrs2, {name: shift_bits, type: uimm<<6}]
  doc: >-
    `wrd = {P(wrs1), P(wrs2), 64 zeros} >> shift_bits`, where P joins the low 24 bits of a
    register's eight lanes, lane 0 lowest.
  encoding:
    scheme: vec-pack
    mapping: {pack: b1, shift: shift_bits, rd: wrd, rs1: wrs1, rs2: wrs2}
