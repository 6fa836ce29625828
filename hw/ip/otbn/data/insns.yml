# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

# The instruction table: syntax, encoding, timing and data flow for every tool, the simulator's
# decoder and the RTL's. CONTRIBUTING.md describes the keys.

encoding-schemes: enc-schemes.yml

# 1 or 2. A permutation takes 24 cycles divided by this.
keccak-rounds-per-cycle: 2

# Each has all that those before it have.
configurations: [stock, extended]

# A unit is a part that is attached to the core. A group of instructions or a special register joins
# one with `unit:`, and is illegal in the configurations before the unit's. `data` and `control` name
# its state for `iflow` rules. Every run starts with the same values in `control`.
units:
  - key: urnd
    title: URND control
    configuration: stock
    control: [urnd-ctrl]

  - key: mai
    title: Masking accelerator
    configuration: stock
    data: [mai-in0-s0, mai-in0-s1, mai-in1-s0, mai-in1-s1, mai-res-s0, mai-res-s1]
    control: [mai-ctrl]

  - key: kmac
    title: KMAC link
    configuration: stock
    data: [kmac-data-s0, kmac-data-s1, kmac-hash]
    control: [kmac-status, kmac-cfg, kmac-strb]

  - key: pqc
    title: Post-quantum extension
    configuration: extended
    data: [tw, sb, sponge]
    control: [sponge-pos]

insn-groups:
  - key: base
    title: Base instructions
    insns: base-insns.yml
    doc: |
      A subset of RV32I, and two hardware loops. x0 reads as 0. x1 is a stack of depth 8: an
      instruction that reads it pops once, and one that writes it pushes, after any pop. A pop from
      an empty stack or a push onto a full one raises CALL_STACK.

  - key: bignum
    title: Big-number instructions
    insns: bignum-insns.yml
    doc: |
      These work on the 256-bit registers w0 to w31, modulo 2^256. Each of the flag groups FG0 (the
      default) and FG1 holds C (carry or borrow), M (bit 255), L (bit 0) and Z (zero). `wrs2'` is
      `wrs2` after the optional logical shift, and `{a, b}` joins two values with `a` on top.

  - key: vector
    title: Vector instructions
    insns: vector-insns.yml
    doc: |
      A suffix gives the lanes: `.8s` is eight of 32 bits, `.4d` four of 64 and `.2q` two of 128.
      Lane 0 is the least significant. Lanes are unsigned, results are cut to the lane, and no flag
      changes. q is MOD[31:0] and mu is MOD[63:32].

  - key: pqc
    title: Post-quantum extension
    insns: pqc-insns.yml
    unit: pqc
    doc: |
      These instructions are illegal on a core built without the extension. So is a word with an
      operand outside its listed values, or with a 1 in a bit that its encoding leaves unused.

      **State.** TW is a 256-bit register that gives the lattice instructions their third operand.
      SB is the 32-byte buffer of the packed loads and stores. The sponge has 200 bytes, a rate and
      a position `pos`. LEFT holds up to 15 slots of 12 bits that a sampler has accepted and not yet
      delivered. A run starts with the sponge as `kc.init shake128` leaves it, and with arbitrary
      values in TW and SB.

      **Late instructions** write their wide registers in the cycle after their last. The bank of a
      register is the parity of its number's five bits. The next instruction waits one cycle if it
      reads such a register, or if it is not late itself and writes to the same bank. Only
      registers named in the instruction word count, so `bn.lid`, `bn.sid` and `bn.movr` never wait.

      **Rings.** `.kem` is 16 lanes of 16 bits (`.16h`) with q = 3329 and w = 12; `.dsa` is 8 lanes
      of 32 bits with q = 8380417 and w = 23. Only the low w bits of a lane are read, and results
      are zero-extended. On each lane:

      ```
      mulq(x, y) = x * y mod q
      addq(x, y) = (x + y >= q ? x + y - q : x + y) mod 2^w
      subq(x, y) = (x < y ? x - y + q : x - y) mod 2^w
      ```

      `.kem.even`, `.kem.odd` and `.kem.swap` first replace each pair of lanes (a0, a1) of `wrs` by
      (a0, a0), (a1, a1) and (a1, a0), for ML-KEM's base multiplication.

      **Twiddles.** The operand t, written `tw[first+:count]`, repeats `count` (1, 2, 4 or 8) of
      TW's 32-bit words, from word `first`. The assembler wants that to be a multiple of `count`;
      the core rounds it down to one. `tw[i]` is `tw[i+:1]` and `tw` is `tw[0+:8]`. A final `grs++`
      reloads TW after its use from the DMEM row at `grs`, and adds 32 to `grs`; x0 there means no
      reload. The field `tw_sel` holds `4 * first + log2(count)`.

      **Sponge steps.** One step takes a cycle and moves bytes at `pos`, up to the end of the block.
      When `pos` reaches the rate it returns to 0 and a permutation starts, which runs in the
      background. Every `kc` instruction but `kc.init` steps only while no permutation is running.
