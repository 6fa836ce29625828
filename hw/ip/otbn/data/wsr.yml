# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

# Wide special registers, 256 bits wide.
# CONTRIBUTING.md describes the keys.

- name: mod
  address: 0
  doc: The modulus.
  iflow: [mod]
- name: rnd
  address: 1
  doc: Entropy from EDN, through a one-entry cache. A read empties it, and waits while it is empty.
  read-only: true
  iflow: [rnd]
- name: urnd
  address: 2
  doc: Output of a local generator that EDN reseeds at each start. A read never waits.
  read-only: true
  iflow: [urnd]
- name: acc
  address: 3
  doc: The accumulator.
  iflow: [acc]
- name: key_s0_l
  address: 4
  doc: Bits 255:0 of share 0 of the sideloaded key.
  read-only: true
  iflow: [key]
- name: key_s0_h
  address: 5
  doc: Bits 383:256 of share 0 of the sideloaded key.
  read-only: true
  iflow: [key]
- name: key_s1_l
  address: 6
  doc: Bits 255:0 of share 1 of the sideloaded key.
  read-only: true
  iflow: [key]
- name: key_s1_h
  address: 7
  doc: Bits 383:256 of share 1 of the sideloaded key.
  read-only: true
  iflow: [key]
- name: kmac_data_s0
  address: 8
  unit: kmac
  doc: Share 0 of 32 message bytes. A digest arrives in bits 63:0, 8 bytes at a time.
  iflow: [kmac-data-s0, kmac-hash]
  on-write:
    - {to: [kmac-data-s0], from: [value]}
    - &during-a-send {to: [kmac-hash], from: [kmac-hash, value]}
- name: kmac_data_s1
  address: 9
  unit: kmac
  doc: Share 1 of 32 message bytes. A digest arrives in bits 63:0, 8 bytes at a time.
  iflow: [kmac-data-s1, kmac-hash]
  on-write:
    - {to: [kmac-data-s1], from: [value]}
    - *during-a-send
- name: mai_res_s0
  address: 10
  unit: mai
  doc: Share 0 of the eight results.
  iflow: [mai-res-s0]
  # A lane that is still on its way replaces what is written.
  on-write:
    - {to: [mai-res-s0], from: [mai-res-s0, value]}
- name: mai_res_s1
  address: 11
  unit: mai
  doc: Share 1 of the eight results.
  iflow: [mai-res-s1]
  on-write:
    - {to: [mai-res-s1], from: [mai-res-s1, value]}
- name: mai_in0_s0
  address: 12
  unit: mai
  doc: Share 0 of the first operand's eight lanes.
  iflow: [mai-in0-s0]
- name: mai_in0_s1
  address: 13
  unit: mai
  doc: Share 1 of the first operand's eight lanes.
  iflow: [mai-in0-s1]
- name: mai_in1_s0
  address: 14
  unit: mai
  doc: Share 0 of the second operand's eight lanes.
  iflow: [mai-in1-s0]
- name: mai_in1_s1
  address: 15
  unit: mai
  doc: Share 1 of the second operand's eight lanes.
  iflow: [mai-in1-s1]
- name: urnd_state
  address: 16
  unit: urnd
  doc: Reads as the generator's 177 bits of state. During a restore, a write gives 32 of them.
  iflow: [urnd]
  on-write:
    - {to: [urnd], from: [urnd, value]}
