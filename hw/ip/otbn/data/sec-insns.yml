# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

# The masked adder

- mnemonic: sec.put
  synopsis: Give the masked adder share 0 of its operands
  operands: [wrs1, wrs2]
  doc: >-
    Wait until the input registers are free, then `mai_in0_s0, mai_in1_s0 = wrs1, wrs2`.
  errs: [MAI_SOFTWARE_ERROR]
  iflow:
    - {to: [mai-in0-s0], from: [wrs1]}
    - {to: [mai-in1-s0], from: [wrs2]}
  encoding: {scheme: sec, mapping: {funct3: b000, op: b00, rs1: wrs1, rs2: wrs2}}

- mnemonic: sec.add
  synopsis: Add in shares
  operands: [&join {name: joined, type: option(.join)}, wrs1, wrs2]
  syntax: &launch '[<joined>] <wrs1>, <wrs2>'
  doc: >-
    As `sec.put`, for share 1; then start a + b, modulo 2^32 in each of 8 lanes.
  glued-ops: true
  errs: [MAI_SOFTWARE_ERROR]
  iflow: &launched
    - {to: [mai-in0-s1], from: [wrs1]}
    - {to: [mai-in1-s1], from: [wrs2]}
    - to: [sec-results, mai-res-s0, mai-res-s1]
      from: [sec-results, mai-res-s0, mai-res-s1, mai-in0-s0, mai-in1-s0, wrs1, wrs2, urnd,
             sec-join-mask]
  encoding: {scheme: sec, mapping: {funct3: b000, op: b01, flag: joined, rs1: wrs1, rs2: wrs2}}

- mnemonic: sec.and
  synopsis: AND in shares
  operands: [*join, wrs1, wrs2]
  syntax: *launch
  doc: As `sec.add`, for a & b.
  glued-ops: true
  errs: [MAI_SOFTWARE_ERROR]
  iflow: *launched
  encoding: {scheme: sec, mapping: {funct3: b000, op: b10, flag: joined, rs1: wrs1, rs2: wrs2}}

- mnemonic: sec.subq
  synopsis: Subtract modulo q in shares
  operands: [&ring {name: ring, type: 'enum(.kem,.dsa)'}, *join, wrs1, wrs2]
  syntax: '<ring>[<joined>] <wrs1>, <wrs2>'
  doc: As `sec.add`, for `subq(a, b)` in each lane of the ring. It takes two passes.
  glued-ops: true
  errs: [MAI_SOFTWARE_ERROR]
  iflow: *launched
  encoding:
    scheme: sec
    mapping: {funct3: b000, op: b11, ring: ring, flag: joined, rs1: wrs1, rs2: wrs2}

- mnemonic: sec.get
  synopsis: Fetch a share of the oldest result
  operands: [{name: share, type: 'enum(.s0,.s1)'}, wrd]
  syntax: '<share> <wrd>'
  doc: >-
    Wait until the oldest open operation has its result, then read `mai_res_s0` or `mai_res_s1`.
    `.s1` closes that operation.
  glued-ops: true
  errs: [MAI_SOFTWARE_ERROR]
  iflow:
    - {to: [wrd, mai-res-s0, mai-res-s1], from: [sec-results, mai-res-s0, mai-res-s1]}
  encoding: {scheme: sec, mapping: {funct3: b001, flag: share, rd: wrd}}

# Around the gadgets

- mnemonic: sec.rndq
  synopsis: Draw a mask modulo q
  operands: [*ring, wrd]
  syntax: '<ring> <wrd>'
  doc: >-
    With U this cycle's 389 bits of URND: `.kem` lane k is `U[24k +: 24] mod 3329`, and `.dsa` lane
    k is `U[48k +: 46] mod 8380417`. Each is within 2^-14 of uniform.
  glued-ops: true
  late: true
  iflow:
    - {to: [wrd], from: [urnd]}
  encoding: {scheme: sec, mapping: {funct3: b010, ring: ring, rd: wrd}}

- mnemonic: sec.keep
  synopsis: Gather the chosen lanes
  operands: [grd, wrd, wrs1, wrs2]
  doc: >-
    Append to LEFT the low 12 bits of each 16-bit lane of `wrs1` whose lane in `wrs2` has bit 0 set.
    `wrd` is then LEFT's first 16 slots, with zeros where it has fewer. If it has 16, they leave it
    and `grd` is 32; otherwise `grd` is 0. It does not wait for a permutation.
  late: true
  iflow:
    - {to: [wrd, sponge], from: [sponge, wrs1, wrs2]}
    - {to: [grd, sponge-pos], from: [sponge-pos, wrs2]}
  encoding: {scheme: sec-keep, mapping: {count: grd, rd: wrd, rs1: wrs1, rs2: wrs2}}

- mnemonic: sec.clear
  synopsis: Zero many registers
  operands: [{name: halves, type: 'enum(low,high,all)'}]
  doc: >-
    Zero w0 to w15, w16 to w31, or all of them. After a late instruction it waits one cycle.
  waits-for-late: true
  iflow:
    - {to: [w0, w1, w2, w3, w4, w5, w6, w7, w8, w9, w10, w11, w12, w13, w14, w15], from: [],
       test: [halves != 1]}
    - {to: [w16, w17, w18, w19, w20, w21, w22, w23, w24, w25, w26, w27, w28, w29, w30, w31],
       from: [], test: [halves != 0]}
  encoding: {scheme: sec, mapping: {funct3: b100, op: halves}}
