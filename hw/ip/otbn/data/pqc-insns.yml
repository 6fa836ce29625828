# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

# Scalar instructions, with the encodings that RISC-V gives them

- mnemonic: bltu
  synopsis: Branch if less, unsigned
  operands: [grs1, grs2, {name: offset, type: simm<<1, pc-rel: true}]
  doc: Jump to `offset` if `grs1 < grs2`. The time is the same either way.
  rv32i: true
  cycles: 2
  straight-line: false
  errs: [BAD_INSN_ADDR, LOOP]
  encoding: {scheme: B, mapping: {funct3: b110, rs1: grs1, rs2: grs2, imm: offset}}

- mnemonic: bgeu
  synopsis: Branch if greater or equal, unsigned
  operands: [grs1, grs2, {name: offset, type: simm<<1, pc-rel: true}]
  doc: Jump to `offset` if `grs1 >= grs2`. The time is the same either way.
  rv32i: true
  cycles: 2
  straight-line: false
  errs: [BAD_INSN_ADDR, LOOP]
  encoding: {scheme: B, mapping: {funct3: b111, rs1: grs1, rs2: grs2, imm: offset}}

- mnemonic: ctz
  synopsis: Count trailing zeros
  operands: [grd, grs1]
  doc: The number of the lowest set bit of `grs1`, or 32 if there is none.
  encoding:
    scheme: I
    mapping: {opcode: b0010011, funct3: b001, rd: grd, rs1: grs1, imm: b011000000001}

# General vectors

- mnemonic: bn.addv.16h
  synopsis: Add 16-bit lanes
  operands: [wrd, wrs1, wrs2]
  doc: As `bn.addv`, on 16 lanes.
  encoding: {scheme: vec-add, mapping: {sub: b0, lanes: b11, rd: wrd, rs1: wrs1, rs2: wrs2}}

- mnemonic: bn.subv.16h
  synopsis: Subtract 16-bit lanes
  operands: [wrd, wrs1, wrs2]
  doc: As `bn.subv`, on 16 lanes.
  encoding: {scheme: vec-add, mapping: {sub: b1, lanes: b11, rd: wrd, rs1: wrs1, rs2: wrs2}}

- mnemonic: bn.shv.16h
  synopsis: Shift 16-bit lanes
  operands:
    - wrd
    - wrs
    - {name: shift_type, type: 'enum(<<,>>)'}
    - &shift-bits {name: shift_bits, type: uimm}
  syntax: '<wrd>, <wrs> <shift_type> <shift_bits>'
  doc: As `bn.shv`, on 16 lanes. A shift by 16 or more gives 0.
  encoding:
    scheme: vec-shift
    mapping: {right: shift_type, lanes: b11, rd: wrd, rs2: wrs, rs1: shift_bits}

- mnemonic: bn.trn1.16h
  synopsis: Interleave the even 16-bit lanes
  operands: [wrd, wrs1, wrs2]
  doc: As `bn.trn1`, on 16 lanes.
  encoding: {scheme: vec-transpose, mapping: {odd: b0, lanes: b11, rd: wrd, rs1: wrs1, rs2: wrs2}}

- mnemonic: bn.trn2.16h
  synopsis: Interleave the odd 16-bit lanes
  operands: [wrd, wrs1, wrs2]
  doc: As `bn.trn2`, on 16 lanes.
  encoding: {scheme: vec-transpose, mapping: {odd: b1, lanes: b11, rd: wrd, rs1: wrs1, rs2: wrs2}}

- mnemonic: bn.shva
  synopsis: Shift lanes right, keeping the sign
  operands: [&elen {name: elen, type: 'enum(.8s,.16h)'}, wrd, wrs, *shift-bits]
  syntax: '<elen> <wrd>, <wrs> >> <shift_bits>'
  doc: >-
    `wrd = signed(wrs) >> shift_bits` in each lane.
  glued-ops: true
  encoding:
    scheme: pq-vec
    mapping: {funct3: b000, lanes: elen, rd: wrd, rs2: wrs, rs1: shift_bits}

- mnemonic: bn.cmpltv
  synopsis: Compare lanes into a mask
  operands: [*elen, wrd, wrs1, wrs2]
  syntax: '<elen> <wrd>, <wrs1>, <wrs2>'
  doc: Each lane of `wrd` is all ones if `wrs1 < wrs2` there, unsigned, and otherwise 0.
  glued-ops: true
  encoding: {scheme: pq-vec, mapping: {funct3: b001, lanes: elen, rd: wrd, rs1: wrs1, rs2: wrs2}}

- mnemonic: bn.anyv
  synopsis: Test whether any lane lies in a range
  operands: [*elen, wrs, grs1, grs2, {name: flag_group, type: uimm}]
  syntax: '<elen> <wrs>, <grs1>, <grs2>[, FG<flag_group>]'
  doc: >-
    Set C if some lane has `grs1 <= lane < grs2`, unsigned; otherwise C stays, as the other flags
    do. `.16h` uses the GPRs' low 16 bits.
  glued-ops: true
  iflow:
    - {to: [flags-c], from: [flags-c, wrs, grs1, grs2]}
  encoding:
    scheme: pq-vec
    mapping: {funct3: b010, lanes: elen, rd: wrs, rs1: grs1, rs2: grs2, fg: flag_group}

- mnemonic: bn.mulvec
  synopsis: Multiply signed half-lanes
  operands: [wrd, wrs1, wrs2]
  doc: >-
    In each of 8 lanes, the signed low 16 bits of `wrs1` times those of `wrs2`, as 32 bits. ACC
    stays.
  cycles: 4
  encoding: {scheme: pq-vec, mapping: {funct3: b101, op: b0, rd: wrd, rs1: wrs1, rs2: wrs2}}

- mnemonic: bn.mulvec32
  synopsis: Multiply 32-bit lanes
  operands: [wrd, wrs1, wrs2]
  doc: In each of 8 lanes, the low 32 bits of `wrs1 * wrs2`. ACC stays.
  cycles: 4
  encoding: {scheme: pq-vec, mapping: {funct3: b101, op: b1, rd: wrd, rs1: wrs1, rs2: wrs2}}

- mnemonic: bn.broadcast
  synopsis: Copy a GPR to every lane
  operands: [wrd, grs]
  doc: Each of the 8 lanes of `wrd` is `grs`.
  encoding: {scheme: pq-vec, mapping: {funct3: b100, rd: wrd, rs1: grs}}

- mnemonic: bn.lshi
  synopsis: Shift a register left
  operands: [wrd, {name: wrs1, unused: true}, wrs2, {name: imm, type: uimm}]
  syntax: '<wrd>, <wrs1>, <wrs2> << <imm>'
  doc: >-
    The low 256 bits of `{wrs1, wrs2} << imm`, so `wrs1` has no effect. Published programs spell it
    with `>>`, which means the same here.
  alt-syntax: '<wrd>, <wrs1>, <wrs2> >> <imm>'
  encoding:
    scheme: bn-funnel
    mapping: {opcode: b1010111, rd: wrd, rs1: wrs1, rs2: wrs2, imm: imm}

- mnemonic: bn.addvec
  synopsis: Add 16-bit lanes
  operands: [wrd, wrs1, wrs2]
  doc: The name that published programs use.
  literal-pseudo-op: ['bn.addv.16h <wrd>, <wrs1>, <wrs2>']

- mnemonic: bn.subvec
  synopsis: Subtract 16-bit lanes
  operands: [wrd, wrs1, wrs2]
  doc: The name that published programs use.
  literal-pseudo-op: ['bn.subv.16h <wrd>, <wrs1>, <wrs2>']

- mnemonic: bn.lshiftvec
  synopsis: Shift 32-bit lanes left
  operands: [wrd, wrs, *shift-bits]
  doc: The name that published programs use.
  literal-pseudo-op: ['bn.shv.8s <wrd>, <wrs> << <shift_bits>']

- mnemonic: bn.rshiftvec
  synopsis: Shift 32-bit lanes right
  operands: [wrd, wrs, *shift-bits]
  doc: The name that published programs use.
  literal-pseudo-op: ['bn.shv.8s <wrd>, <wrs> >> <shift_bits>']

- mnemonic: bn.arshiftvec
  synopsis: Shift 32-bit lanes right, keeping the sign
  operands: [wrd, wrs, *shift-bits]
  doc: The name that published programs use.
  literal-pseudo-op: ['bn.shva.8s <wrd>, <wrs> >> <shift_bits>']

# Loads and stores

- mnemonic: bn.ld
  synopsis: Load a register
  operands:
    - wrd
    - &offset {name: offset, type: simm<<5}
    - grs
    - &inc {name: grs_inc, type: option(++)}
  syntax: '<wrd>, <offset>(<grs>[<grs_inc>])'
  doc: >-
    `wrd = DMEM[grs + offset]`. The address must be a multiple of 32. `++` then adds 32 to `grs`.
  late: true
  errs: [BAD_DATA_ADDR]
  lsu: {type: mem-load, target: [offset, grs], bytes: 32}
  iflow:
    - {to: [wrd], from: [dmem]}
    - &advance {to: [grs], from: [grs], test: [grs_inc == 1]}
  encoding:
    scheme: pq-memory
    mapping: {funct3: b000, rd: wrd, rs1: grs, offset: offset, inc: grs_inc}

- mnemonic: bn.st
  synopsis: Store a register
  operands: [wrs, *offset, grs, *inc]
  syntax: '<wrs>, <offset>(<grs>[<grs_inc>])'
  doc: >-
    `DMEM[grs + offset] = wrs`, with the address and `++` as in `bn.ld`.
  errs: [BAD_DATA_ADDR]
  lsu: {type: mem-store, target: [offset, grs], bytes: 32}
  iflow:
    - {to: [dmem], from: [wrs]}
    - *advance
  encoding:
    scheme: pq-memory
    mapping: {funct3: b001, rd: wrs, rs1: grs, offset: offset, inc: grs_inc}

- mnemonic: bn.ldt
  synopsis: Load TW
  operands: [*offset, grs, *inc]
  syntax: '<offset>(<grs>[<grs_inc>])'
  doc: >-
    `TW = DMEM[grs + offset]`, with the address and `++` as in `bn.ld`.
  errs: [BAD_DATA_ADDR]
  lsu: {type: mem-load, target: [offset, grs], bytes: 32}
  iflow:
    - {to: [tw], from: [dmem]}
    - *advance
  encoding: {scheme: pq-memory, mapping: {funct3: b010, rs1: grs, offset: offset, inc: grs_inc}}

- mnemonic: bn.movt
  synopsis: Copy a register to TW
  operands: [wrs]
  doc: >-
    `TW = wrs`
  iflow:
    - {to: [tw], from: [wrs]}
  encoding: {scheme: pq-round, mapping: {funct3: b110, rs1: wrs}}

# Packed loads and stores

- mnemonic: bn.ldp.8s
  synopsis: Load and unpack 8 fields
  operands:
    - wrd
    - &width-8s {name: width, type: uimm, values: [1, 3, 4, 6, 8, 10, 13, 18, 20]}
    - grs
  syntax: '<wrd>, <width>, <grs>++'
  doc: >-
    Read n = lanes * width / 8 bytes from the byte address `grs`, and add n to `grs`. Lane k is bits
    `k * width` and up of those bytes, little-endian. Only the DMEM row that holds the last byte is
    read, and it then replaces SB; bytes from the row before come from SB. So read one stream at a
    time, beginning on a row boundary.
  late: true
  errs: [BAD_DATA_ADDR]
  lsu: &stream-load {type: mem-load, target: [grs], bytes: 32}
  iflow: &unpack
    - {to: [wrd], from: [dmem, sb]}
    - {to: [sb], from: [dmem]}
    - {to: [grs], from: [grs]}
  encoding: {scheme: pq-stream, mapping: {funct3: b100, rd: wrd, rs1: grs, rs2: width}}

- mnemonic: bn.ldp.16h
  synopsis: Load and unpack 16 fields
  operands:
    - wrd
    - &width-16h {name: width, type: uimm, values: [1, 4, 5, 10, 11, 12]}
    - grs
  syntax: '<wrd>, <width>, <grs>++'
  doc: As `bn.ldp.8s`, on 16 lanes.
  late: true
  errs: [BAD_DATA_ADDR]
  lsu: *stream-load
  iflow: *unpack
  encoding: {scheme: pq-stream, mapping: {funct3: b101, rd: wrd, rs1: grs, rs2: width}}

- mnemonic: bn.ldps
  synopsis: Load and unpack signed ML-DSA coefficients
  operands: [wrd, {name: width, type: uimm, values: [3, 4, 13, 18, 20]}, grs]
  syntax: '<wrd>, <width>, <grs>++'
  doc: >-
    As `bn.ldp.8s`, but each lane is `(B - field) mod 8380417`, with B = 2, 4, 2^12, 2^17 and 2^19
    for the five widths (BitUnpack of FIPS 204).
  late: true
  errs: [BAD_DATA_ADDR]
  lsu: *stream-load
  iflow: *unpack
  encoding: {scheme: pq-stream, mapping: {funct3: b011, rd: wrd, rs1: grs, rs2: width}}

- mnemonic: bn.stp.8s
  synopsis: Pack and store 8 fields
  operands: [wrs, *width-8s, grs]
  syntax: '<wrs>, <width>, <grs>++'
  doc: >-
    Join the low `width` bits of the lanes into n = lanes * width / 8 bytes, put them into SB from
    byte `grs mod 32`, and add n to `grs`. If that reaches the end of SB, SB is stored to the DMEM
    row that held the address, and the remaining bytes go to the start of SB. So only finished rows
    are written.
  errs: [BAD_DATA_ADDR]
  lsu: &stream-store {type: mem-store, target: [grs], bytes: 32}
  iflow: &pack
    - {to: [dmem, sb], from: [wrs, sb]}
    - {to: [grs], from: [grs]}
  encoding: {scheme: pq-stream, mapping: {funct3: b110, rd: wrs, rs1: grs, rs2: width}}

- mnemonic: bn.stp.16h
  synopsis: Pack and store 16 fields
  operands: [wrs, *width-16h, grs]
  syntax: '<wrs>, <width>, <grs>++'
  doc: As `bn.stp.8s`, on 16 lanes.
  errs: [BAD_DATA_ADDR]
  lsu: *stream-store
  iflow: *pack
  encoding: {scheme: pq-stream, mapping: {funct3: b111, rd: wrs, rs1: grs, rs2: width}}

# Lattice arithmetic

- mnemonic: bn.qadd
  synopsis: Add modulo q
  operands: [&ring {name: ring, type: 'enum(.kem,.dsa)'}, wrd, wrs1, wrs2]
  syntax: '<ring> <wrd>, <wrs1>, <wrs2>'
  doc: >-
    `wrd = addq(wrs1, wrs2 mod q)`
  glued-ops: true
  late: true
  encoding:
    scheme: pq-ring
    mapping: {funct2: b00, op: b00, ring: ring, rd: wrd, rs1: wrs1, rs2: wrs2}

- mnemonic: bn.qsub
  synopsis: Subtract modulo q
  operands: [*ring, wrd, wrs1, wrs2]
  syntax: '<ring> <wrd>, <wrs1>, <wrs2>'
  doc: >-
    `wrd = subq(wrs1, wrs2 mod q)`
  glued-ops: true
  late: true
  encoding:
    scheme: pq-ring
    mapping: {funct2: b00, op: b01, ring: ring, rd: wrd, rs1: wrs1, rs2: wrs2}

- mnemonic: bn.qmul
  synopsis: Multiply modulo q
  operands: [*ring, wrd, wrs1, wrs2]
  syntax: '<ring> <wrd>, <wrs1>, <wrs2>'
  doc: >-
    `wrd = mulq(wrs1, wrs2)`
  glued-ops: true
  late: true
  encoding:
    scheme: pq-ring
    mapping: {funct2: b00, op: b10, ring: ring, rd: wrd, rs1: wrs1, rs2: wrs2}

- mnemonic: bn.qaddt
  synopsis: Add a twiddle modulo q
  operands: [*ring, wrd, wrs, &tw {name: tw_sel, type: tw}, grs]
  syntax: &with-twiddle '<ring> <wrd>, <wrs>, <tw_sel>[, <grs>++]'
  doc: >-
    `wrd = addq(wrs, t mod q)`
  glued-ops: true
  late: true
  errs: [BAD_DATA_ADDR]
  lsu: *stream-load
  iflow: &twiddled
    - {to: [wrd], from: [wrs, tw]}
    - &reload {to: [tw], from: [dmem], test: [grs != 0]}
    - &reload-advance {to: [grs], from: [grs], test: [grs != 0]}
  encoding:
    scheme: pq-ring
    mapping: {funct2: b01, op: b00, ring: ring, rd: wrd, rs1: wrs, tw: tw_sel, rs2: grs}

- mnemonic: bn.qsubt
  synopsis: Subtract a twiddle modulo q
  operands: [*ring, wrd, wrs, *tw, grs]
  syntax: *with-twiddle
  doc: >-
    `wrd = subq(wrs, t mod q)`
  glued-ops: true
  late: true
  errs: [BAD_DATA_ADDR]
  lsu: *stream-load
  iflow: *twiddled
  encoding:
    scheme: pq-ring
    mapping: {funct2: b01, op: b01, ring: ring, rd: wrd, rs1: wrs, tw: tw_sel, rs2: grs}

- mnemonic: bn.qmult
  synopsis: Multiply by a twiddle modulo q
  operands:
    - &pair-ring {name: ring, type: 'enum(.kem,.dsa,.kem.even,.kem.odd,.kem.swap)'}
    - wrd
    - wrs
    - *tw
    - grs
  syntax: *with-twiddle
  doc: >-
    `wrd = mulq(wrs, t)`
  glued-ops: true
  late: true
  errs: [BAD_DATA_ADDR]
  lsu: *stream-load
  iflow: *twiddled
  encoding:
    scheme: pq-mac
    mapping: {op: b00, funct3: ring, rd: wrd, rs1: wrs, tw: tw_sel, rs2: grs}

- mnemonic: bn.qmac
  synopsis: Multiply by a twiddle and accumulate
  operands: [*pair-ring, {name: wrd, type: wrb}, wrs, *tw, grs]
  syntax: *with-twiddle
  doc: >-
    `wrd = addq(wrd, mulq(wrs, t))`
  glued-ops: true
  late: true
  errs: [BAD_DATA_ADDR]
  lsu: *stream-load
  iflow: &accumulated
    - {to: [wrd], from: [wrd, wrs, tw]}
    - *reload
    - *reload-advance
  encoding:
    scheme: pq-mac
    mapping: {op: b01, funct3: ring, rd: wrd, rs1: wrs, tw: tw_sel, rs2: grs}

- mnemonic: bn.qmsub
  synopsis: Multiply by a twiddle and subtract
  operands: [*pair-ring, {name: wrd, type: wrb}, wrs, *tw, grs]
  syntax: *with-twiddle
  doc: >-
    `wrd = subq(wrd, mulq(wrs, t))`
  glued-ops: true
  late: true
  errs: [BAD_DATA_ADDR]
  lsu: *stream-load
  iflow: *accumulated
  encoding:
    scheme: pq-mac
    mapping: {op: b10, funct3: ring, rd: wrd, rs1: wrs, tw: tw_sel, rs2: grs}

- mnemonic: bn.ct
  synopsis: Cooley-Tukey butterfly
  operands:
    - *ring
    - {name: zip, type: option(.zip)}
    - {name: wr1, type: wrb}
    - {name: wr2, type: wrb}
    - *tw
    - grs
  syntax: &butterfly '<ring>[<zip>] <wr1>, <wr2>, <tw_sel>[, <grs>++]'
  doc: >-
    With `p = mulq(wr2, t)`: `wr1, wr2 = addq(wr1, p), subq(wr1, p)`. `.zip` then interleaves the
    32-bit words of the two results, a0 b0 a1 b1 to a7 b7, and puts the first eight in `wr1` and the
    rest in `wr2`. The two registers must be in different banks.
  glued-ops: true
  late: true
  errs: [BAD_DATA_ADDR, ILLEGAL_INSN]
  lsu: *stream-load
  constraint: different-banks
  iflow: &mixed
    - {to: [wr1, wr2], from: [wr1, wr2, tw]}
    - *reload
    - *reload-advance
  encoding:
    scheme: pq-butterfly
    mapping: {inverse: b0, zip: zip, ring: ring, rd: wr1, rs1: wr2, tw: tw_sel, rs2: grs}

- mnemonic: bn.gs
  synopsis: Gentleman-Sande butterfly
  operands:
    - *ring
    - {name: zip, type: option(.unzip)}
    - {name: wr1, type: wrb}
    - {name: wr2, type: wrb}
    - *tw
    - grs
  syntax: *butterfly
  doc: >-
    `wr1, wr2 = addq(wr1, wr2), subq(0, mulq(subq(wr2, wr1), t))`, which are the sum, and t times
    the difference. `.unzip` first undoes the `.zip` of `bn.ct`. The two registers must be in
    different banks.
  glued-ops: true
  late: true
  errs: [BAD_DATA_ADDR, ILLEGAL_INSN]
  lsu: *stream-load
  constraint: different-banks
  iflow: *mixed
  encoding:
    scheme: pq-butterfly
    mapping: {inverse: b1, zip: zip, ring: ring, rd: wr1, rs1: wr2, tw: tw_sel, rs2: grs}

# Rounding

- mnemonic: bn.compress
  synopsis: Compress of FIPS 203
  operands: [wrd, wrs, &bits {name: bits, type: uimm, values: [1, 4, 5, 10, 11]}]
  doc: >-
    In each of 16 lanes, with x the low 12 bits: `((x * 2^bits + 1664) div 3329) mod 2^bits`.
  late: true
  encoding: {scheme: pq-round, mapping: {funct3: b100, op: b0, rd: wrd, rs1: wrs, imm: bits}}

- mnemonic: bn.decompress
  synopsis: Decompress of FIPS 203
  operands: [wrd, wrs, *bits]
  doc: >-
    In each of 16 lanes, with y the low `bits` bits: `(y * 3329 + 2^(bits - 1)) >> bits`.
  late: true
  encoding: {scheme: pq-round, mapping: {funct3: b100, op: b1, rd: wrd, rs1: wrs, imm: bits}}

- mnemonic: bn.highbits
  synopsis: HighBits of FIPS 204
  operands: [wrd, wrs, &parts {name: parts, type: uimm, values: [16, 44]}]
  doc: >-
    In each of 8 lanes, HighBits of the low 23 bits modulo q, with `gamma2 = (q - 1) / (2 * parts)`.
  late: true
  encoding: {scheme: pq-round, mapping: {funct3: b101, op: b0, rd: wrd, rs1: wrs, imm: parts}}

- mnemonic: bn.usehint
  synopsis: UseHint of FIPS 204
  operands: [wrd, wrs, *parts, grs]
  syntax: '<wrd>, <wrs>, <parts>[, <grs>++]'
  doc: As `bn.highbits`, with UseHint. The hint is bit 0 of the same word of TW.
  late: true
  errs: [BAD_DATA_ADDR]
  lsu: *stream-load
  iflow: *twiddled
  encoding:
    scheme: pq-round
    mapping: {funct3: b101, op: b1, rd: wrd, rs1: wrs, imm: parts, rs2: grs}

# Keccak

- mnemonic: kc.init
  synopsis: Start a sponge
  operands:
    - {name: mode, type: 'enum(shake128,shake256,sha3_224,sha3_256,sha3_384,sha3_512)'}
  doc: >-
    Clear the state, `pos` and LEFT, and set the rate to 168, 136, 144, 136, 104 or 72 bytes.
    Cancels a running permutation.
  iflow:
    - {to: [sponge, sponge-pos], from: []}
  encoding: {scheme: pq-sponge, mapping: {funct3: b000, rs2: mode}}

- mnemonic: kc.absorb
  synopsis: Absorb bytes
  operands: [wrs, &size {name: size, type: uimm+1}]
  doc: XOR the low `size` bytes of `wrs` into the state at `pos`.
  sponge: true
  iflow:
    - {to: [sponge], from: [sponge, wrs]}
  encoding: {scheme: pq-sponge, mapping: {funct3: b001, op: b00, rs1: wrs, rs2: size}}

- mnemonic: kc.absorbn
  synopsis: Absorb a number of bytes given by a GPR
  operands: [wrs, grs]
  doc: As `kc.absorb`, with `min(grs, 32)` bytes, unsigned. 0 bytes take one empty step.
  sponge: true
  iflow:
    - {to: [sponge], from: [sponge, wrs, grs]}
    - {to: [sponge-pos], from: [sponge-pos, grs]}
  encoding: {scheme: pq-sponge, mapping: {funct3: b001, op: b01, rs1: wrs, rs2: grs}}

- mnemonic: kc.absorbx
  synopsis: Absorb bytes of a GPR
  operands: [grs, {name: size, type: uimm+1, values: [1, 2, 3, 4]}]
  doc: As `kc.absorb`, from `grs`.
  sponge: true
  iflow:
    - {to: [sponge], from: [sponge, grs]}
  encoding: {scheme: pq-sponge, mapping: {funct3: b001, op: b10, rs1: grs, rs2: size}}

- mnemonic: kc.pad
  synopsis: End the message
  operands: [{name: domain, type: uimm}]
  doc: >-
    XOR `domain` into the byte at `pos` and 0x80 into the last byte of the block, set `pos` to 0 and
    start a permutation. `domain` is 0x1f for SHAKE and 0x06 for SHA-3.
  sponge: true
  iflow:
    - {to: [sponge], from: [sponge]}
    - {to: [sponge-pos], from: []}
  encoding: {scheme: pq-pad, mapping: {byte: domain}}

- mnemonic: kc.squeeze
  synopsis: Squeeze bytes
  operands: [wrd, *size]
  doc: Take `size` bytes of the state at `pos`, zero-extended.
  late: true
  sponge: true
  iflow: &squeezed
    - {to: [wrd, sponge], from: [sponge]}
  encoding: {scheme: pq-sponge, mapping: {funct3: b011, op: b00, rd: wrd, rs2: size}}

- mnemonic: kc.squeezex
  synopsis: Squeeze a byte into a GPR
  operands: [grd]
  doc: Take the byte of the state at `pos`, zero-extended.
  sponge: true
  iflow:
    - {to: [grd, sponge], from: [sponge]}
  encoding: {scheme: pq-sponge, mapping: {funct3: b011, op: b01, rd: grd}}

- mnemonic: kc.save
  synopsis: Read a row of the state
  operands: [wrd, &row {name: row, type: uimm, values: [0, 1, 2, 3, 4, 5, 6]}]
  doc: >-
    Bytes `32 * row` and up of the state. Row 6 is the last 8 bytes, then `pos` in one byte, then
    zeros. `pos` stays, and LEFT is not saved.
  late: true
  sponge: true
  iflow:
    - {to: [wrd], from: [sponge]}
  encoding: {scheme: pq-sponge, mapping: {funct3: b100, op: b00, rd: wrd, rs2: row}}

- mnemonic: kc.restore
  synopsis: XOR a register into a row of the state
  operands: [wrs, *row]
  doc: >-
    After `kc.init`, this undoes `kc.save`. Row 6 takes 8 bytes, and sets `pos` to the next byte, or
    to 0 if that is not below the rate.
  sponge: true
  iflow:
    - {to: [sponge], from: [sponge, wrs]}
    - {to: [sponge-pos], from: [wrs], test: [row == 6]}
  encoding: {scheme: pq-sponge, mapping: {funct3: b100, op: b01, rs1: wrs, rs2: row}}

# Samplers

- mnemonic: kc.mask
  synopsis: Sample 8 coefficients of ML-DSA's mask
  operands: [wrd, {name: width, type: uimm, values: [18, 20]}]
  doc: Squeeze `width` bytes and unpack them as `bn.ldps` does (ExpandMask of FIPS 204).
  late: true
  sponge: true
  iflow: *squeezed
  encoding: {scheme: pq-sponge, mapping: {funct3: b101, op: b00, rd: wrd, rs2: width}}

- mnemonic: kc.cbd
  synopsis: Sample 16 centred binomial coefficients
  operands: [wrd, {name: eta, type: uimm, values: [2, 3]}]
  doc: Squeeze `4 * eta` bytes and give 16 coefficients of SamplePolyCBD of FIPS 203, in [0, 3329).
  late: true
  sponge: true
  iflow: *squeezed
  encoding: {scheme: pq-sponge, mapping: {funct3: b101, op: b01, rd: wrd, rs2: eta}}

- mnemonic: kc.uniform
  synopsis: Sample a vector uniformly modulo q
  operands: [*ring, wrd]
  syntax: '<ring> <wrd>'
  doc: >-
    Squeeze 24 bytes and append the candidates below q to LEFT; repeat until LEFT has 16 slots,
    which then go to `wrd`. `.kem` has 16 candidates of 12 bits, one slot each. `.dsa` has 8, the
    low 23 bits of three bytes, two slots each.
  glued-ops: true
  late: true
  sponge: true
  iflow: *squeezed
  encoding: {scheme: pq-sponge, mapping: {funct3: b110, op: b00, rd: wrd, rs2: ring}}

- mnemonic: kc.bounded
  synopsis: Sample 8 coefficients of ML-DSA's secrets
  operands: [wrd, {name: eta, type: uimm, values: [2, 4]}]
  doc: >-
    As `kc.uniform.dsa`, with 4 bytes a step and their nibbles b, low first, as candidates. For
    `eta` 2, b < 15 gives b mod 5; for `eta` 4, b < 9 gives b. A lane is `eta` less the coefficient,
    which is the field that BitPack stores.
  late: true
  sponge: true
  iflow: *squeezed
  encoding: {scheme: pq-sponge, mapping: {funct3: b110, op: b01, rd: wrd, rs2: eta}}
