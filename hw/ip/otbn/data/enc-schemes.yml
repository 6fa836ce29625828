# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

# Instruction formats. A field lists its bits, most significant first, and may fix their value.
# A scheme has its parents' fields too, and `parent(field=b01)` fixes one of them.

opcode: {fields: {opcode: 6-0}}
funct3: {fields: {funct3: 14-12}}
rd: {fields: {rd: 11-7}}
rs1: {fields: {rs1: 19-15}}
rs2: {fields: {rs2: 24-20}}
regs: {parents: [funct3, rd, rs1, rs2]}
flag-group: {fields: {fg: 31}}

# RV32I

R: {parents: [opcode(opcode=b0110011), regs], fields: {funct7: 31-25}}
I: {parents: [opcode, funct3, rd, rs1], fields: {imm: 31-20}}
I-shift:
  parents: [opcode(opcode=b0010011), funct3, rd, rs1]
  fields: {funct7: 31-25, shamt: 24-20}
S: {parents: [opcode(opcode=b0100011), funct3, rs1, rs2], fields: {imm: '31-25,11-7'}}
B: {parents: [opcode(opcode=b1100011), funct3, rs1, rs2], fields: {imm: '31,7,30-25,11-8'}}
U: {parents: [opcode(opcode=b0110111), rd], fields: {imm: 31-12}}
J: {parents: [opcode(opcode=b1101111), rd], fields: {imm: '31,19-12,20,30-21'}}
system:
  parents: [opcode(opcode=b1110011)]
  fields: {funct12: 31-20, zero: {bits: 19-7, value: b0000000000000}}

# Loops

loop: {parents: [opcode(opcode=b1111011), funct3(funct3=b000), rs1], fields: {size: 31-20}}
loopi:
  parents: [opcode(opcode=b1111011), funct3(funct3=b001)]
  fields: {size: 31-20, count: '19-15,11-7'}

# Big numbers

bn-shifted: {parents: [opcode, regs, flag-group], fields: {right: 30, bytes: 29-25}}
bn-imm:
  parents: [opcode(opcode=b0101011), funct3(funct3=b100), rd, rs1, flag-group]
  fields: {sub: 30, imm: 29-20}
bn-mod: {parents: [opcode(opcode=b0101011), regs(funct3=b101)], fields: {sub: 30}}
bn-funnel:
  parents: [opcode, rd, rs1, rs2]
  fields: {imm: '31-25,14', funct2: {bits: 13-12, value: b11}}
bn-select:
  parents: [opcode(opcode=b0001011), regs(funct3=b000), flag-group]
  fields: {flag: 26-25}
bn-memory:
  parents: [opcode(opcode=b0001011), funct3, rs1, rs2]
  fields: {offset: '11-9,31-25', rs1_inc: 8, rs2_inc: 7}
bn-move:
  parents: [opcode(opcode=b0001011), funct3(funct3=b110), rd, rs1]
  fields: {indirect: {bits: 31, value: b0}}
bn-move-indirect:
  parents: [opcode(opcode=b0001011), funct3(funct3=b110), rs1, rs2]
  fields: {indirect: {bits: 31, value: b1}, rs1_inc: 9, rs2_inc: 7}
bn-wsr:
  parents: [opcode(opcode=b0001011), funct3(funct3=b111), rd, rs1]
  fields: {write: 31, wsr: 27-20}
bn-mac:
  parents: [opcode(opcode=b0111011), rd, rs1, rs2, flag-group]
  fields: {so: 30, half: 29, quarter2: 28-27, quarter1: 26-25, shift: 14-13, zero: 12}

# Vectors

vec: {parents: [opcode(opcode=b1011011), regs], fields: {lanes: 26-25}}
vec-add: {parents: [vec(funct3=b000)], fields: {sub: 30, mod: 28}}
vec-mul: {parents: [vec], fields: {lane: 30-28, by_lane: 27}}
vec-transpose: {parents: [vec(funct3=b101)], fields: {odd: 30}}
vec-shift: {parents: [vec(funct3=b111)], fields: {right: 30}}
vec-pack:
  parents: [opcode(opcode=b1011011), regs(funct3=b110)]
  fields: {pack: 30, shift: 28-27}

# The extension. It takes five major opcodes: 0x07, 0x43, 0x47, 0x4b and 0x57.

pq-memory:
  parents: [opcode(opcode=b0000111), funct3, rd, rs1]
  fields: {offset: 31-21, inc: 20}
pq-stream: {parents: [opcode(opcode=b0000111), regs]}
pq-mac: {parents: [opcode(opcode=b1000011), regs], fields: {tw: 31-27, op: 26-25}}
pq-butterfly:
  parents: [opcode(opcode=b1000011), rd, rs1, rs2]
  fields: {tw: 31-27, op: {bits: 26-25, value: b11}, inverse: 14, zip: 13, ring: 12}
pq-ring:
  parents: [opcode(opcode=b1000111), rd, rs1, rs2]
  fields: {tw: 31-27, op: 26-25, funct2: 14-13, ring: 12}
pq-round: {parents: [opcode(opcode=b1000111), regs], fields: {imm: 31-26, op: 25}}
pq-sponge: {parents: [opcode(opcode=b1001011), regs], fields: {op: 26-25}}
pq-pad: {parents: [opcode(opcode=b1001011), funct3(funct3=b010)], fields: {byte: 27-20}}
pq-vec: {parents: [opcode(opcode=b1010111), regs, flag-group], fields: {op: 30, lanes: 25}}

# The masked configuration. It takes the major opcode 0x4f.

sec: {parents: [opcode(opcode=b1001111), regs], fields: {op: 26-25, ring: 27, flag: 28}}
sec-keep: {parents: [opcode(opcode=b1001111), regs(funct3=b011)], fields: {count: 31-27}}
