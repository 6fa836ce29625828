# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

# Control and status registers, 32 bits wide.
# `iflow` names the state that a register shows. `reserved` marks a number that OpenTitan has
# taken for a feature that this OTBN lacks: the assembler knows the name, and a use is illegal.

- name: fg0
  address: 0x7c0
  doc: Flag group 0. Bits 0 to 3 are C, M, L and Z.
  iflow: [fg0-all]
- name: fg1
  address: 0x7c1
  doc: Flag group 1, laid out as `fg0`.
  iflow: [fg1-all]
- name: flags
  address: 0x7c8
  doc: FG0 in bits 3:0 and FG1 in bits 7:4.
  iflow: [fg0-all, fg1-all]
- name: mod0
  address: 0x7d0
  doc: Bits 31:0 of MOD.
  iflow: [mod]
- name: mod1
  address: 0x7d1
  doc: Bits 63:32 of MOD.
  iflow: [mod]
- name: mod2
  address: 0x7d2
  doc: Bits 95:64 of MOD.
  iflow: [mod]
- name: mod3
  address: 0x7d3
  doc: Bits 127:96 of MOD.
  iflow: [mod]
- name: mod4
  address: 0x7d4
  doc: Bits 159:128 of MOD.
  iflow: [mod]
- name: mod5
  address: 0x7d5
  doc: Bits 191:160 of MOD.
  iflow: [mod]
- name: mod6
  address: 0x7d6
  doc: Bits 223:192 of MOD.
  iflow: [mod]
- name: mod7
  address: 0x7d7
  doc: Bits 255:224 of MOD.
  iflow: [mod]
- name: rnd_prefetch
  address: 0x7d8
  doc: A write starts filling the RND cache. Reads as 0.
- name: urnd_ctrl
  address: 0x7d9
  doc: URND control.
  reserved: true
- name: kmac_status
  address: 0x7db
  doc: KMAC link.
  reserved: true
- name: kmac_ctrl
  address: 0x7dc
  doc: KMAC link.
  reserved: true
- name: kmac_cfg
  address: 0x7dd
  doc: KMAC link.
  reserved: true
- name: kmac_strb
  address: 0x7de
  doc: KMAC link.
  reserved: true
- name: mai_ctrl
  address: 0x7e0
  doc: Masking accelerator.
  reserved: true
- name: rnd
  address: 0xfc0
  doc: The low 32 bits of a read of the WSR `rnd`.
  read-only: true
  iflow: [rnd]
- name: urnd
  address: 0xfc1
  doc: The low 32 bits of a read of the WSR `urnd`.
  read-only: true
  iflow: [urnd]
- name: urnd_status
  address: 0xfc2
  doc: URND control.
  read-only: true
  reserved: true
- name: insn_cnt
  address: 0xfc3
  doc: The number of instructions retired before this one.
  read-only: true
- name: mai_status
  address: 0xfca
  doc: Masking accelerator.
  read-only: true
  reserved: true
