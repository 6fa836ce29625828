# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

# Control and status registers, 32 bits wide.
# CONTRIBUTING.md describes the keys.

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
  on-write: &part-of-mod [{to: [mod], from: [mod, value]}]
- name: mod1
  address: 0x7d1
  doc: Bits 63:32 of MOD.
  iflow: [mod]
  on-write: *part-of-mod
- name: mod2
  address: 0x7d2
  doc: Bits 95:64 of MOD.
  iflow: [mod]
  on-write: *part-of-mod
- name: mod3
  address: 0x7d3
  doc: Bits 127:96 of MOD.
  iflow: [mod]
  on-write: *part-of-mod
- name: mod4
  address: 0x7d4
  doc: Bits 159:128 of MOD.
  iflow: [mod]
  on-write: *part-of-mod
- name: mod5
  address: 0x7d5
  doc: Bits 191:160 of MOD.
  iflow: [mod]
  on-write: *part-of-mod
- name: mod6
  address: 0x7d6
  doc: Bits 223:192 of MOD.
  iflow: [mod]
  on-write: *part-of-mod
- name: mod7
  address: 0x7d7
  doc: Bits 255:224 of MOD.
  iflow: [mod]
  on-write: *part-of-mod
- name: rnd_prefetch
  address: 0x7d8
  doc: A write starts filling the RND cache. Reads as 0.
- name: urnd_ctrl
  address: 0x7d9
  unit: urnd
  doc: 'Commands to the generator: bit 0 STOP, 1 START, 2 RESTORE. Reads as 0.'
  on-write:
    - {to: [urnd-ctrl], from: [urnd-ctrl, value]}
    - {to: [urnd], from: [urnd, value]}
- name: kmac_status
  address: 0x7db
  unit: kmac
  doc: >-
    Bit 0 READY, 1 RSP_VALID, 2 RSP_ERROR, 3 CTRL_ERROR, 4 MSG_WRITE_ERROR. Writing 1 to an error bit
    clears it.
  iflow: [kmac-status]
  on-write:
    - {to: [kmac-status], from: [kmac-status, value]}
- name: kmac_ctrl
  address: 0x7dc
  unit: kmac
  doc: 'Commands to the link: bit 0 START, 1 SEND, 2 PROCESS, 3 DONE, 4 CLOSE. Reads as 0.'
  on-write:
    - {to: [kmac-status], from: [kmac-status, kmac-cfg, kmac-strb, value]}
    - to: [kmac-hash]
      from: [kmac-hash, kmac-data-s0, kmac-data-s1, kmac-cfg, kmac-strb, value]
- name: kmac_cfg
  address: 0x7dd
  unit: kmac
  doc: Bit 0 EN_XOF, 3:1 the strength, 5:4 the mode, and 21:16 the complement of 5:0.
  iflow: [kmac-cfg]
- name: kmac_strb
  address: 0x7de
  unit: kmac
  doc: A bit for each byte that SEND takes from the data WSRs, as a run of ones from bit 0.
  iflow: [kmac-strb]
- name: mai_ctrl
  address: 0x7e0
  unit: mai
  doc: >-
    Bit 0 START, which reads as 0. Bits 5:1 are the operation: 11 A2B, 12 secAddMod, 16 B2A, 23
    secAdd.
  iflow: [mai-ctrl]
  # B2A's time shows how many masks it discards, and so MOD. Both count as public.
  on-write:
    - {to: [mai-ctrl], from: [value]}
    - to: [mai-res-s0]
      from: [mai-res-s0, mai-in0-s0, mai-in0-s1, mai-in1-s0, mai-in1-s1, mod, urnd, value]
    - to: [mai-res-s1]
      from: [mai-res-s1, mai-in0-s0, mai-in0-s1, mai-in1-s0, mai-in1-s1, mod, urnd, value]
- name: sec_join_mask
  address: 0x7f0
  unit: sec
  doc: >-
    The bits of each 32-bit word that a `.join` reveals; 0 at the start. A write while an operation
    is open raises MAI_SOFTWARE_ERROR.
  iflow: [sec-join-mask]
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
  unit: urnd
  doc: >-
    Bit 0 ENABLED, 1 STOPPED, 2 RESTORING, 3 USED_WHILE_STOPPED. Bits 25:16 are 177, the width of the
    state, and bits 31:26 are 32, that of a restore word.
  read-only: true
  iflow: [urnd-ctrl]
- name: insn_cnt
  address: 0xfc3
  doc: The number of instructions retired before this one.
  read-only: true
- name: mai_status
  address: 0xfca
  unit: mai
  doc: Bit 0 BUSY, 1 INPUT_READY.
  read-only: true
  iflow: [mai-ctrl]
