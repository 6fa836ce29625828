# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Where secrets go: what a wipe leaves, what an idle unit sees, and what the memories store."""

import random

import pytest
from host import LC_ON, Host
from model import matches
from programs import run

from otbn_tools.registers import Cmd, Ctrl, Reg, Status

SECRET_BYTES = 32 * 8

# Spreads DMEM's first rows, RND and the sideload key over every register that a program can fill.
SPREAD = """
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
      bn.ld w\\n, 32 * (\\n % 8)(x0)
      .if \\n > 1
        lw x\\n, 4 * \\n(x0)
      .endif
    .endr
    .rept 8
      lw x1, 0(x0)
    .endr
    bn.wsrw mod, w1
    bn.wsrw acc, w2
    bn.add w8, w1, w2
    bn.sub w9, w3, w4, FG1
    bn.wsrr w10, key_s0_l
    bn.wsrr w11, key_s1_l
    bn.wsrr w12, rnd
    csrrw x0, rnd_prefetch, x0
    bn.wsrw kmac_data_s0, w0
    bn.wsrw kmac_data_s1, w1
    bn.movt w3
    li x2, 0
    bn.ldp.16h w13, 12, x2++
    bn.st w4, 512(x0)
    .rept 5
      kc.absorb w5, 32
    .endr
    kc.uniform.kem w14
    kc.uniform.kem w14
    loopi 300, 1
      nop
    kc.absorb w6, 32
    mk.init
    .irp row, 0, 1, 2, 3, 4, 5, 6
      mk.xor.s0 w0, \\row
      mk.xor.s1 w1, \\row
    .endr
    sec.put w2, w4
    sec.add w3, w5
    sec.get.s1 w18
    bn.wsrw mai_res_s0, w6
    bn.wsrw mai_res_s1, w7
    li x2, 0x2f  # secAdd, which is under way in the pause
    csrrw x0, mai_ctrl, x2
    loopi 4, 1
      nop
    wfi
    loopi 12, 1
      nop
    mk.permute
    sec.put w0, w1
    sec.subq.kem w2, w3
    loopi 20, 3
      kc.pad 0x1f
      bn.qmult.kem w15, w7, tw
      bn.ct.dsa w16, w17, tw
    kc.pad 0x1f
    ecall
"""

# What is left of a wiped memory: ciphertext under a key that is gone.
CIPHERTEXT = ("u_dmem.*.mem", "u_dmem.*.rdata_o", "u_dmem.wdata_scr_q")


def holders(host, secret):
    """The registers that hold any aligned 32-bit word of the secret, at any position."""
    words = {
        f"{int.from_bytes(secret[at : at + 4], 'little'):032b}" for at in range(0, len(secret), 4)
    }
    found = set()
    for register in host.registers:
        bits = f"{int.from_bytes(register.raw(), 'little'):0{8 * len(register.raw())}b}"
        if any(word in bits for word in words):
            found.add(register.name)
    return found


def plant(secret):
    """A block, with fixed timing and entropy, that has paused with the secret everywhere."""
    host = Host(seed=1)
    host.reset()
    host.run(Cmd.SEC_WIPE_DMEM)
    host.write(Reg.CTRL, Ctrl.WFI_ENABLED)
    host.write_bytes(Reg.DMEM, secret)
    host.write(Reg.LOAD_CHECKSUM, 0)
    host.set_sideload(*(int.from_bytes(secret[at : at + 48], "little") for at in (0, 48)))
    host.script_rnd([int.from_bytes(secret[at : at + 4], "little") for at in range(128, 192, 4)])
    assert run(host, SPREAD) == Status.PAUSED
    return host


def resume_into_a_permutation(host):
    (rounds,) = host.find("*.u_keccak_ctrl.u_count.gen_cnts[0].*")
    host.start(Cmd.RESUME)
    host.tick(40)
    while rounds.value() != 2:
        host.tick()


def end_normally(host):
    assert host.run(Cmd.RESUME) == Status.IDLE
    host.run(Cmd.SEC_WIPE_DMEM)


def end_by_reset(host):
    resume_into_a_permutation(host)
    host.reset()


def end_by_escalation(host):
    resume_into_a_permutation(host)
    host.escalate()
    host.wait_for(Status.LOCKED)


def end_by_escalation_without_edn(host):
    host["urnd.stalled"] = host["otp.stalled"] = 1
    resume_into_a_permutation(host)
    host.escalate()
    host.tick(100)


def end_by_escalation_in_the_pause(host):
    host.escalate()
    host.wait_for(Status.LOCKED)


def end_by_rma(host):
    resume_into_a_permutation(host)
    host["rma_req"] = LC_ON
    host.wait_for(Status.LOCKED)


def end_by_rma_without_edn(host):
    host["urnd.stalled"] = host["otp.stalled"] = 1
    end_by_rma(host)


every_ending = pytest.mark.parametrize(
    "end",
    [
        end_normally,
        end_by_reset,
        end_by_escalation,
        end_by_escalation_without_edn,
        end_by_escalation_in_the_pause,
        end_by_rma,
        end_by_rma_without_edn,
    ],
)


@every_ending
def test_a_scan_finds_no_planted_secret(rng, end):
    """DATA_REG_SW.SEC_WIPE, PQC.DATA_REG.SEC_WIPE, DATA.MEM.SEC_WIPE,
    MAI.DATA_REG.SEC_WIPE, KMAC.DATA_REG.SEC_WIPE, MASKED.DATA_REG.SEC_WIPE
    """
    secret = rng.randbytes(SECRET_BYTES)
    host = plant(secret)
    planted = {name.rpartition(".")[2] for name in holders(host, secret)}
    assert planted >= {"regs_q", "entries_q", "mod_q", "acc_q", "tw_q", "cache_q"}
    assert host.find("*.u_stream.u_buffer.u_data.*")[0].name in holders(host, secret)
    assert {register.name for register in host.find("*.wsr_q")} < holders(host, secret)
    end(host)
    assert not holders(host, secret)
    assert not host.failed_assertions
    host.close()


@every_ending
def test_no_register_depends_on_the_secret_afterwards(end):
    """This sees what a scan cannot: flags, partial rounds, products and leftover samples."""

    def contents(host):
        return {register: register.raw() for register in host.registers}

    def differing(pair):
        first, second = ({r.name: raw for r, raw in side.items()} for side in pair)
        return [register for register in pair[0] if first[register.name] != second[register.name]]

    before, after = [], []
    for seed in (1, 2):
        host = plant(random.Random(seed).randbytes(SECRET_BYTES))
        before.append(contents(host))
        end(host)
        after.append(contents(host))
        assert not host.failed_assertions
        host.close()
    for pattern in ("*.u_keccak.state_q", "*.u_left.*", "*.u_flags.*", "*.u_adder.*", "*.u_mk.*"):
        assert any(matches(register.name, pattern) for register in differing(before)), pattern
    left = [r.name for r in differing(after) if not any(matches(r.name, p) for p in CIPHERTEXT)]
    assert not left


def trace(secret, program, patterns):
    """The values of some registers and wires in each cycle after the program's pause."""
    host = Host(seed=1)
    host.reset()
    host.write(Reg.CTRL, Ctrl.WFI_ENABLED)
    host.write_bytes(Reg.DMEM, secret)
    setup = "bn.ld w0, 0(x0)\nbn.ld w1, 32(x0)\nlw x2, 64(x0)\nbn.movt w0\nkc.absorb w1, 32\nnop"
    assert run(host, f"{setup}\nwfi\n{program}\nwfi\necall") == Status.PAUSED
    watched = [variable for pattern in patterns for variable in host.find(pattern)]
    values = []
    host.start(Cmd.RESUME)
    while not host["intr"]:
        values.append([variable.raw() for variable in watched])
        host.tick()
    assert host.status == Status.PAUSED
    assert not host.failed_assertions
    host.close()
    return values


ALU = "bn.add w2, w0, w1\nbn.xor w2, w0, w1\nbn.addvm.8s w2, w0, w1\nbn.st w0, 0(x0)\nsw x2, 0(x0)"
MAC = "bn.mulqacc.z w0.0, w1.1, 0\nbn.mulvm.8s w2, w0, w1"
LATTICE = "bn.qmul.kem w2, w0, w1\nbn.ct.dsa w0, w1, tw"
MAI = "bn.wsrw mai_in0_s0, w0\nli x3, 0x2f\ncsrrw x0, mai_ctrl, x3\nloopi 16, 1\nnop"
KMAC = "bn.wsrw kmac_data_s0, w0\nbn.wsrr w2, kmac_data_s0"
MASKED = "mk.init\nmk.xor.s0 w0, 0\nmk.permute\nmk.read.s1 w2, 0"
SPONGE = "kc.absorb w0, 32\nkc.pad 6\nkc.squeeze w2, 32"


@pytest.mark.parametrize(
    ("patterns", "user", "others"),
    [
        (["*.u_mac.mul_?"], MAC, [ALU, LATTICE, SPONGE, MAI, KMAC, MASKED]),
        (["*.u_operands.*t_o", "*.u_late.*"], LATTICE, [ALU, MAC, SPONGE, MAI, KMAC, MASKED]),
        (["*.window_o", "*.u_chunk.*"], SPONGE, [ALU, MAC, LATTICE, MAI, KMAC, MASKED]),
        (["*.u_mai.*"], MAI, [ALU, MAC, LATTICE, SPONGE, KMAC, MASKED]),
        (["*.u_kmac_link.*", "kmac_req"], KMAC, [ALU, MAC, LATTICE, SPONGE, MAI, MASKED]),
        (["*.u_mk.*"], MASKED, [ALU, MAC, LATTICE, SPONGE, MAI, KMAC]),
    ],
    ids=["multiplier", "lattice", "sponge", "mai", "kmac", "masked"],
)
def test_an_idle_unit_sees_no_secret(rng, patterns, user, others):
    """DATA_REG_SW.SCA, PQC.DATA_REG.SCA"""
    secrets = [rng.randbytes(96) for _ in range(2)]
    first, second = (trace(secret, user, patterns) for secret in secrets)
    assert first != second
    first, second = (trace(secret, "\n".join(others), patterns) for secret in secrets)
    assert first == second


def test_time_does_not_depend_on_data(rng):
    """CTRL_FLOW.SCA"""
    program = "\n".join(["beq x2, x0, 1f\n1:", ALU, MAC, LATTICE, SPONGE, MAI, KMAC, MASKED])
    secrets = (bytes(96), b"\xff" * 96, rng.randbytes(96))
    assert len({len(trace(secret, program, [])) for secret in secrets}) == 1


@pytest.mark.parametrize(
    ("window", "wipe"), [(Reg.IMEM, Cmd.SEC_WIPE_IMEM), (Reg.DMEM, Cmd.SEC_WIPE_DMEM)]
)
def test_the_cells_hold_neither_the_data_nor_its_order(host, rng, window, wipe):
    """MEM.SCRAMBLE, SCRAMBLE.KEY.SIDELOAD, INSTRUCTION.MEM.SEC_WIPE"""
    (cells,) = host.find(f"u_{window.name.lower()}.*.mem")
    secret, layouts = rng.randbytes(256), []
    for _ in range(2):
        before = [cells.value(row) for row in range(cells.depth)]
        host.write_bytes(window, secret)
        host.tick(2)
        layouts.append([row for row in range(cells.depth) if cells.value(row) != before[row]])
        assert cells.name not in holders(host, secret)
        host.run(wipe)
        assert not holders(host, secret)
    assert layouts[0] != layouts[1]
    assert all(layout != list(range(len(layout))) for layout in layouts)
