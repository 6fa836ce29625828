# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

# Wide special registers, 256 bits wide.
# `iflow` names the state that a register shows. `reserved` marks a number that OpenTitan has
# taken for a feature that this OTBN lacks: the assembler knows the name, and a use is illegal.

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
  doc: KMAC link.
  reserved: true
- name: kmac_data_s1
  address: 9
  doc: KMAC link.
  reserved: true
- name: mai_res_s0
  address: 10
  doc: Masking accelerator.
  reserved: true
- name: mai_res_s1
  address: 11
  doc: Masking accelerator.
  reserved: true
- name: mai_in0_s0
  address: 12
  doc: Masking accelerator.
  reserved: true
- name: mai_in0_s1
  address: 13
  doc: Masking accelerator.
  reserved: true
- name: mai_in1_s0
  address: 14
  doc: Masking accelerator.
  reserved: true
- name: mai_in1_s1
  address: 15
  doc: Masking accelerator.
  reserved: true
- name: urnd_state
  address: 16
  doc: URND control.
  reserved: true
