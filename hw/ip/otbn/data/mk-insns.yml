# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

- mnemonic: mk.init
  synopsis: Clear the masked Keccak state
  operands: []
  doc: >-
    Zero both shares, cancel a running permutation, and seed the unit's own generator with the low
    177 bits of this cycle's URND.
  iflow:
    - {to: [mk-state], from: [urnd]}
  encoding: {scheme: sec, mapping: {funct3: b101, op: b00}}

- mnemonic: mk.permute
  synopsis: Start a masked permutation
  operands: []
  doc: Start Keccak-f[1600] on the shares. It runs in the background, for the next 125 cycles.
  iflow:
    - {to: [mk-state], from: [mk-state]}
  encoding: {scheme: sec, mapping: {funct3: b101, op: b01}}

- mnemonic: mk.xor
  synopsis: XOR a register into a row of one share
  operands:
    - &share {name: share, type: 'enum(.s0,.s1)'}
    - wrs
    - &row {name: row, type: uimm, values: [0, 1, 2, 3, 4, 5, 6]}
  syntax: '<share> <wrs>, <row>'
  doc: A row is bytes `32 * row` and up of the state. Row 6 takes only 8 bytes.
  glued-ops: true
  iflow:
    - {to: [mk-state], from: [mk-state, wrs]}
  encoding: {scheme: sec, mapping: {funct3: b110, flag: share, rs1: wrs, rs2: row}}

- mnemonic: mk.read
  synopsis: Read a row of one share
  operands: [*share, wrd, *row]
  syntax: '<share> <wrd>, <row>'
  doc: Row 6 is zero-extended.
  glued-ops: true
  iflow:
    - {to: [wrd], from: [mk-state]}
  encoding: {scheme: sec, mapping: {funct3: b111, flag: share, rd: wrd, rs2: row}}
