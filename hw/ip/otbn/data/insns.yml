# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

# The instruction table: syntax, encoding, timing and data flow for every tool, the simulator's
# decoder and the RTL's. CONTRIBUTING.md describes the keys.

encoding-schemes: enc-schemes.yml

# 1 or 2. A permutation takes 24 cycles divided by this.
keccak-rounds-per-cycle: 2

# Each has all that those before it have.
configurations: [stock, extended, masked]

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

  - key: sec
    title: Masked adder's stream
    configuration: masked
    data: [sec-results]
    control: [sec-join-mask]

  - key: mk
    title: Masked Keccak state
    configuration: masked
    data: [mk-state]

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

  - key: sec
    title: Masked arithmetic
    insns: sec-insns.yml
    unit: sec
    doc: |
      These and the next group are legal only in the masked configuration. As in the extension,
      unused bits must be 0. They work on values that are kept as two shares, whose XOR is the value.
      No instruction has both shares: those meet only inside the masking accelerator's adder.

      ```
      sec.put     w0, w2     /* share 0 of a and of b */
      nop
      sec.add     w1, w3     /* share 1 of each; this launches a + b */
      sec.get.s0  w4
      nop
      sec.get.s1  w5         /* w4 ^ w5 = (w0 ^ w1) + (w2 ^ w3) in each lane */
      ```

      **Results** arrive in `mai_res_s0` and `mai_res_s1`, a 32-bit word at a time. Of a value v,
      they get r and v ^ r, where r is bits 353:322 of URND in the step before. With `.join` they
      get 0 and `v & sec_join_mask`, which is the only way to reveal a value.

      **Open operations.** An operation is open from its launch until `sec.get.s1`. Meanwhile
      `mai_status` shows BUSY and not INPUT_READY, and a stopped URND advances. MAI_SOFTWARE_ERROR
      is raised by a third launch, by `sec.get` with none open, and by `sec.put` or a launch while
      an operation that `mai_ctrl` started is BUSY.

      **Steps.** Operations move on by a step in each cycle, unless it is held. A cycle is held if
      its instruction draws on URND (a read of `urnd`, `sec.rndq` or `mk.init`), so that no random
      bit is used twice. It is also held if it would begin to overwrite a result that is still open
      and is not fetched in that cycle. With n = 8, or 16 for `sec.subq`, an operation takes word i
      of its operands in its step i, and writes word i of the result in step n + i. Its step 0
      follows both its launch and step n - 1 of the operation before.

      **Waits.** `sec.put` and a launch complete no earlier than step 7 of each open operation, and
      `sec.get` no earlier than the cycle after the oldest one's last step. To keep the adder busy,
      launch the next operation before fetching a result. The table's cycles leave out the waits.

  - key: mk
    title: Masked Keccak
    insns: mk-insns.yml
    unit: mk
    doc: |
      A second Keccak state, in two shares, which can permute while the sponge does. It has no
      position, rate or padding: a program XORs rows of 32 bytes into it, a public one into either
      share. All but `mk.init` wait while a permutation runs, beyond the table's one cycle.

      A permutation first refreshes the shares, and masks chi afresh in each round. Its 40,000
      random bits come from a generator of its own, the same cipher as URND's. A run finds that in
      an arbitrary state, so begin with `mk.init`.
