# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

# Small faults for mutants.py. Each is a file, text that it has once, and what replaces that text.
# A group's tests run in this order, so the quickest to notice should come first.

mldsa:
  folder: sw/otbn/crypto/mldsa
  tests:
    - //sw/otbn/crypto/mldsa:routines_test
    - //sw/otbn/crypto/mldsa:verifier_test
    - //sw/otbn/crypto/mldsa:operations_test
    - //sw/otbn/crypto/mldsa:secrets_test
    - //sw/otbn/crypto/mldsa:taint_test
  faults:
    - [params.s, '(1 << \log_gamma1) - .Lbeta,', '(1 << \log_gamma1) - .Lbeta + 1,']
    - [params.s, 'Q - \m * .Lr0_bound + 1', 'Q - \m * .Lr0_bound']
    - [poly.s, 'x11, Q+1', 'x11, Q']
    - [packing.s, 'x5, -(1<<(D-1))', 'x5, -(1<<(D-1))-1']
    - [challenge.s, 'bltu     x_i, x_j, 1b', 'bgeu     x_j, x_i, 1b']
    - [sampling.s, 'start_from_mask_seed x_kappa, 2', "andi x5, x_kappa, 255\n  start_from_mask_seed x5, 2"]
    - [hints.s, 'beq      x_set_44, x0, decided_hints', 'beq      x0, x0, decided_hints']
    - [use_hints.s, 'bltu     x_counts, x5, bad_counts', 'nop']
    - [use_hints.s, 'addi     x7, x6, 4', 'addi     x7, x6, 0']
    - [use_hints.s, 'bn.ldp.16h w1, 1, x6++', 'bn.ldp.8s w1, 1, x6++']
    - [verify.s, 'or       x_faults, x_faults, x10', 'addi     x_faults, x10, 0']
    - [verify.s, 'w2 << 128', 'w2 << 136']
    - [hints.s, "jal      x1, too_many_hints", 'addi     x10, x0, 0']
    - [sign.s, 'jal      x0, erase_rows', 'ret']
    - [encrypted_key.s, 'bn.xor   w0, w0, w1', 'nop']
    - [encrypted_key.s, 'start_from_mask_seed x13, 4', 'start_from_mask_seed x0, 4']
    - [mldsa.s, 'add      x11, x11, x_k', 'add      x11, x11, x_l']
    - [verify.s, 'jal      x1, erase_public_key', 'nop']

mlkem:
  folder: sw/otbn/crypto/mlkem
  tests:
    - //sw/otbn/crypto/mlkem:operations_test
    - //sw/otbn/crypto/mlkem:secrets_test
  faults:
    - [kem.s, 'twice    bn.or w2, w2, w0, FG1', 'bn.xor   w2, w2, w0, FG1']
    - [kem.s, 'bn.st    ZERO, 0(x12++)', 'addi     x12, x12, 32']
    - [kem.s, 'bn.st    w2, 32(x10)', 'nop']
    - [kem.s, "bn.wsrr  w1, rnd", 'bn.mov   w1, w0']

gadgets of masked mldsa:
  folder: sw/otbn/crypto/masked/gadgets
  tests:
    - //sw/otbn/crypto/masked:dsa_gadgets_test
  faults:
    - [dsa_range.s, '.irp bits, 128, 64, 32, 16', '.irp bits, 128, 64, 32']
    - [dsa_high_bits.s, 'x5, 63<<23', 'x5, 127<<22']
    - [dsa_reveal.inc, 'x5, (1<<\width)-1', 'x5, -1']
    - [dsa_bounded.s, 'x5, 0x88888888', 'x5, 0xcccccccc']
    - [dsa_response.s, 'addi     x7, x7, -1', 'nop']
    - [dsa_response.s, 'bn.st    w_kept_row, -POLY_BYTES-32(x13)', 'nop']

gadgets of masked mlkem:
  folder: sw/otbn/crypto/masked/gadgets
  tests:
    - //sw/otbn/crypto/masked:kem_gadgets_test
  faults:
    - [kem_compress.s, 'lw       x5, 20(x12)', 'addi     x5, x0, -1']
    - [kem_refresh.s, 'unroll   i, 16, sec.rndq.kem w0+i', "sec.rndq.kem w0\n  unroll i, 15, bn.mov w1+i, w0"]
    - [equal.inc, '16, 8, 4, 2, 1', '16, 8, 4, 2, 2']

masked applications:
  folder: sw/otbn/crypto/masked
  tests:
    - //sw/otbn/crypto/masked/mlkem:shares_test
    - //sw/otbn/crypto/masked/mldsa:controls_test
    - //sw/otbn/crypto/skips:short_test
  faults:
    - [mlkem/kem.s, 'add      x12, x_secrets, x_share', 'addi     x12, x_secrets, 0']
    - [mlkem/reject.s, 'refresh_shares w0, w1, w2', 'nop']
    - [mldsa/keys.s, 'bn.wsrr  w3, urnd', 'nop']
    - [mlkem/kem.s, 'again    trap_unless_equal x10, x_stream', 'nop']
    - [mldsa/sign.s, 'again    jal x1, confirm_z', 'nop']

slhdsa:
  folder: sw/otbn/crypto/slhdsa
  tests:
    - //sw/otbn/crypto/slhdsa:verifier_test
    - //sw/otbn/crypto/slhdsa:operations_test
    - //sw/otbn/crypto/slhdsa:faults_test
  faults:
    - [values.s, 'bn.and   w0, w0, w_n_bytes', 'bn.and   w0, w0, w_n_bytes >> 8']
    - [sign.s, 'bne      x5, \register, finish', 'nop']
    - [sign.s, 'bne      x_twice, x0, 1f', 'nop']
    - [digest.s, 'bn.mov   w1, w_r', 'bn.mov   w1, w0']

firmware:
  folder: sw/device/lib
  tests:
    - //sw/device/tests:residue_test
    - //sw/device/tests:transfers_test
    - //sw/device/tests:interrupt_test
    - //sw/device/tests:sharing_test
  faults:
    - [pqc/job.c, "  seal();\n  arm_interrupt();", '  seal();']
    - [pqc/job.c, ' && (OTBN_REG(CTRL) & kKeptMask) == job.kept', '']
    - [pqc/job.c, 'job.kept == kKept && ', '']
    - [pqc/job.c, 'OTBN_REG(ERR_BITS) = 0;', '']
    - [otbn/checked.c, 'otbn_io_require_checksum(checksum);', 'checksum ? kOtbnIoOk : kOtbnIoDamaged;']
    - [otbn/checked.c, 'kFrameWords = 64', 'kFrameWords = 1']
    - [otbn/checked.c, '!are_coprime(count, stride)', '!are_coprime(1, stride)']

simulator:
  folder: hw/ip/otbn/dv/otbnsim/otbnsim
  tests:
    - //hw/ip/otbn/dv/lockstep:masked_test
    - //hw/ip/otbn/dv/otbnsim:extension_test
    - //hw/ip/otbn/dv/otbnsim:otbnsim_test
  faults:
    - [hazards.py, 'reads if decoded.insn.late else reads | _write_ports(decoded)', 'reads']
    - [rings.py, 'return a - self.at_least_q(a) * self.q', 'return a']
    - [sponge.py, 'pos if pos < self.rate else 0', 'pos if pos <= self.rate else 0']
    - [sponge.py, '15 if eta == 2 else 9', '16 if eta == 2 else 9']
    - [sponge.py, "self.left_bits = self.ready = 0", "self.left_bits = 0; self.ready = getattr(self, 'ready', 0)"]
    - [semantics/bignum.py, 'if total >= s.mod', 'if total > s.mod']
    - [semantics/bignum.py, 'if total < 0 else', 'if total <= 0 else']
    - [semantics/vector.py, '(q if {a} + {b} >= q else 0)', '(q if {a} + {b} > q else 0)']
    - [semantics/vector.py, 'carry[{op.flag_group}] | {found}', '{found}']
    - [semantics/lattice.py, '{low} > 0', '{low} >= 0']
    - [semantics/lattice.py, '+ {KEM.q // 2})', '+ {KEM.q // 2 + 1})']
    - [semantics/memory.py, '{name} > 31', '{name} > 32']
    - [semantics/memory.py, 'start >= {256', 'start > {256']
    - [units/sec.py, 'self._cycle = cycle + 1', 'self._cycle = cycle']
    - [units/mai.py, '(cycle >= self._ready_from) << 1', '(cycle > self._ready_from) << 1']
    - [units/kmac.py, 'len(given) > 1 or given != usable', 'len(given) > 1']
    - [units/urnd.py, 'generator.used_while_stopped << 3', 'generator.stopped << 3']

rtl:
  folder: hw/ip/otbn/rtl
  tests:
    - //hw/ip/otbn/dv/lockstep:masked_test
    - //hw/ip/otbn/dv/otbnsim:extension_test
  faults:
    - [otbn_wdr_access.sv, 'pending == ctrl_i.a || pending == ctrl_i.b ||', 'pending == ctrl_i.a ||']
    - [otbn_wdr_access.sv, 'gpr_i[0] >= NumWdr', 'gpr_i[0] > NumWdr']
    - [otbn_loop_stack.sv, "last_pass_ahead = outer.count[31:0] == 32'd1", "last_pass_ahead = 1'b0"]
    - [otbn_lsu.sv, 'addr_i >= DmemSizeByte', 'addr_i > DmemSizeByte']
    - [pqc/otbn_pqc_sponge.sv, 'rotated_i[PosByte] < rate', 'rotated_i[PosByte] <= rate']
    - [pqc/otbn_pqc_sponge.sv, 'gpr_i >= 32 ?', 'gpr_i[7:0] >= 32 ?']
    - [pqc/otbn_pqc_sampler.sv, "uniform[22:0] < 23'(DsaQ)", "uniform[22:0] <= 23'(DsaQ)"]
    - [pqc/otbn_pqc_sampler.sv, "uniform[23:12] < 12'(KemQ)", "uniform[23:12] <= 12'(KemQ)"]
    - [otbn_alu_bignum.sv, '|(below & reached)', '|below']
    - [otbn_mac.sv, "(shift == 2'd0 && &old[2])", "shift == 2'd0"]
    - [otbn_mai_lane.sv, 'm >= q_i', 'm > q_i']
    - [otbn_kmac_link.sv, '$countones(command) > 1', '$countones(command) > 2']
    - [masked/otbn_sec_sequencer.sv, "step < 5'd7", "step < 5'd6"]
    - [masked/otbn_sec.sv, 'step_i.freeze || step_i.draws', 'step_i.freeze']
    - [masked/otbn_mk_sequencer.sv, 'state_q.busy && !freeze_i', 'state_q.busy']
    - [otbn_urnd_ctrl.sv, '(needed_i || start)', 'needed_i']
    - [otbn_urnd_ctrl.sv, '!start && (stop || status_q.stopped)', 'stop || (!start && status_q.stopped)']
    - [otbn_urnd_ctrl.sv, 'enabled_i && status_q.restoring', 'enabled_i']
    - [otbn_mai_sequencer.sv, "int'(state_q.step) == Lanes - 1", "int'(state_q.step) == Lanes - 2"]
    - [otbn_mai_lane.sv, "converts && m == '0 ?", "route_i.take_a2b && m == '0 ?"]
    - [otbn_kmac_link.sv, '|writes || sets_cfg || sets_strobes', '|writes || sets_cfg']
    - [otbn_kmac_link.sv, 'step_i.turn && regs_q.waiting', 'step_i.turn']
    - [otbn_kmac_session.sv, 'send: state_q == StMessage', 'send: state_q inside {StMessage, StLastSent}']
    - [otbn_bivium.sv, 'b[n+6+:Stride]', 'b[n+7+:Stride]']

hardware gadgets:
  folder: hw/ip/otbn/rtl
  tests:
    - //hw/ip/otbn/dv/probing:probing_test
  faults:
    - [otbn_hpc3.sv, '.in1_i(r_prime_i)', '.in1_i(r_i)']
    - [otbn_hpc3.sv, 'gen_shares[1-i].y_q)', 'y_i[1-i])']
    - [masked/otbn_mk_chi.sv, '.in_i(random_i), .en_i,', '.in_i(random_i), .en_i(!chi_i),']
    - [masked/otbn_sec_lane.sv, '{r_if_joined, r}', '{r, r}']

guards:
  folder: hw/ip/otbn/rtl
  tests:
    - //hw/ip/otbn/dv/block:block_test
    - //hw/ip/otbn/dv/block:units_test
  faults:
    - [otbn_parity.sv, 'half >= Bits', 'half > Bits']
    - [otbn_masked_adder.sv, '|{level_err, verdict_q}', '|level_err']
    - [otbn_mai_lane.sv, 'revealed_err, m_verdict_q}', 'revealed_err}']
    - [otbn_wdr_access.sv, '&& |bad_quarters', '&& bad_quarters[0]']
    - [masked/otbn_mk_parity.sv, '(balance_q && !shift_i) || ', '']
