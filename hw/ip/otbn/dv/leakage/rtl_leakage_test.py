# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Masked code leaks in no signal of the block, and code that breaks a rule of masking does."""

import os
import struct
import subprocess
from fnmatch import fnmatchcase

import pytest
import ttest
from programs import assemble

from otbn_tools.build import build_elf
from otbn_tools.registers import Reg
from otbnsim import Program

TRACES = int(os.environ.get("TRACES", "400"))
KEM_Q, DSA_Q = 3329, 8380417

# Each secret has two rows of DMEM. A and B are any bits, KEM and DSA have lanes below q, and all
# four are in XOR shares. SUM is in shares modulo DSA_Q. The fixed class has zeros.
SECRETS = ("A", "B", "KEM", "DSA", "SUM")
MACROS = "".join(f".equ {name}, {64 * i}\n" for i, name in enumerate((*SECRETS, "OUT", "ZERO")))
MACROS += """
    .macro load first, second, from
      bn.ld \\first, \\from(x0)
      bn.ld w31, ZERO(x0)
      bn.ld \\second, \\from + 32(x0)
      bn.ld w31, ZERO(x0)
    .endm
    .macro apart first, second
      \\first
      nop
      \\second
      nop
    .endm
    .macro fetch
      apart "sec.get.s0 w4", "sec.get.s1 w5"
    .endm
    .macro mai op
      li x2, 2 * \\op + 1
      csrrw x0, mai_ctrl, x2
      loopi 30, 1
        nop
      apart "bn.wsrr w4, mai_res_s0", "bn.wsrr w5, mai_res_s1"
    .endm
    bn.ld w31, ZERO(x0)
    bn.st w31, ZERO(x0)
    load w0, w1, A
"""

# Each line keeps a rule that one of the BREACHES breaks.
LINEAR = """
    apart "bn.mov w4, w0", "bn.mov w5, w1"
    bn.mov w4, w31
    nop
    apart "bn.mov w4, w1", "bn.st w0, OUT(x0)"
    bn.st w31, ZERO(x0)
    apart "bn.st w1, OUT + 32(x0)", "bn.st w31, ZERO(x0)"
    apart "bn.movt w0", "bn.movt w31"
    apart "bn.movt w1", "bn.movt w31"
    apart "bn.or w6, w0, w31", "csrrw x0, flags, x0"
    apart "bn.or w7, w1, w31", "csrrw x0, flags, x0"
    apart "bn.wsrr w8, key_s0_l", "bn.wsrr w9, key_s1_l"
    load w2, w3, SUM
    sec.rndq.dsa w10
    nop
    nop
    apart "bn.qmul.dsa w11, w2, w10", "bn.qmul.dsa w12, w3, w10"
    nop
    sec.clear all
    load w0, w1, A
    bn.ld w13, A(x0)
    nop
    nop
    apart "bn.mov w14, w1", "bn.stp.16h w0, 4, x0++"
    apart "bn.ldp.16h w8, 1, x0++", "bn.stp.16h w1, 4, x0++"
    bn.not w9, w31
    apart "sec.keep x2, w10, w0, w9", "nop"
    apart "sec.keep x2, w11, w9, w9", "nop"
    apart "sec.keep x2, w12, w1, w9", "nop"
"""

ADDITIONS = """
    load w2, w3, B
    apart "sec.put w0, w2", "sec.add w1, w3"
    apart "sec.put w2, w0", "sec.and w3, w1"
    fetch
    apart "sec.put w4, w0", "sec.add w5, w1"
    fetch
    fetch
    li x2, 1
    csrrw x0, sec_join_mask, x2
    apart "sec.put w0, w31", "sec.and.join w1, w31"
    fetch
"""

CONVERSIONS = """
    li x2, -1
    csrrw x0, sec_join_mask, x2
    .macro to_arithmetic ring, from
      load w0, w1, \\from
      sec.rndq\\ring w2
      nop
      nop
      apart "sec.put w0, w2", "sec.subq\\ring\\().join w1, w31"
      apart "sec.get.s1 w3", "sec.clear all"
    .endm
    sec.clear all
    to_arithmetic .kem, KEM
    to_arithmetic .dsa, DSA
    load w0, w1, SUM
    bn.qsub.dsa w2, w31, w1
    nop
    nop
    apart "sec.put w0, w31", "sec.subq.dsa w31, w2"
    fetch
"""

KECCAK = """
    mk.init
    apart "mk.xor.s0 w0, 0", "mk.xor.s1 w1, 0"
    apart "mk.xor.s0 w0, 6", "mk.xor.s1 w1, 6"
    mk.permute
    apart "mk.read.s0 w4, 0", "mk.read.s1 w5, 0"
    mk.permute
    loopi 8, 1
      nop
    mk.init
    apart "mk.xor.s0 w0, 3", "mk.xor.s1 w1, 3"
    mk.permute
"""

STOCK_UNITS = f"""
    load w2, w3, B
    apart "bn.wsrw mai_in0_s0, w0", "bn.wsrw mai_in0_s1, w1"
    apart "bn.wsrw mai_in1_s0, w2", "bn.wsrw mai_in1_s1, w3"
    mai 23
    li x2, {DSA_Q}
    csrrw x0, mod0, x2
    load w6, w7, SUM
    apart "bn.wsrw mai_in0_s0, w6", "bn.wsrw mai_in0_s1, w7"
    mai 11
    load w6, w7, DSA
    apart "bn.wsrw mai_in0_s0, w6", "bn.wsrw mai_in0_s1, w7"
    mai 16
    apart "bn.wsrw kmac_data_s0, w0", "bn.wsrw kmac_data_s1, w1"
    .macro put csr, value
      li x2, \\value
      csrrw x0, \\csr, x2
      nop
    .endm
    put kmac_cfg, 0x3b0004
    put kmac_strb, -1
    put kmac_ctrl, 1
    put kmac_ctrl, 2
    nop
    nop
"""

# A breach, and a signal in which it must be found.
BREACHES = {
    "no gap": ("bn.mov w4, w0\nbn.mov w5, w1", "u_otbn_core.u_rf_bignum.*"),
    "a register overwritten": ('apart "bn.mov w4, w0", "bn.mov w4, w1"', "*.regs_q[[]4]"),
    "a row overwritten": (
        'apart "bn.st w0, OUT(x0)", "bn.st w31, ZERO(x0)"\nbn.st w1, OUT(x0)\nbn.st w31, ZERO(x0)',
        "u_dmem.*.mem*",
    ),
    "TW overwritten": ('apart "bn.movt w0", "bn.movt w1"', "*.tw_q"),
    # w4 and w7 are in one bank, so both results pass its write port.
    "no second gap after a late instruction": (
        'apart "bn.ld w4, A(x0)", "bn.mov w7, w1"',
        "*.u_wdr_access.*",
    ),
    "SB overwritten": ('apart "bn.stp.16h w0, 4, x0++", "bn.stp.16h w1, 4, x0++"', "*.u_stream.*"),
    "LEFT overwritten": (
        'bn.not w9, w31\napart "sec.keep x2, w4, w0, w9", nop\nsec.keep x2, w5, w1, w9',
        "*.u_sampler.*",
    ),
    "flags not cleared": ('apart "bn.or w6, w0, w31", "bn.or w7, w1, w31"', "*.u_flags.*"),
    "the key joined": (
        'apart "bn.wsrr w8, key_s0_l", "bn.wsrr w9, key_s1_l"\nbn.xor w8, w8, w9',
        "*.u_alu_bignum.*",
    ),
    "a row read not evicted": (
        'apart "bn.ld w4, A(x0)", "bn.ld w5, A + 32(x0)"',
        "u_dmem.rdata",
    ),
    "a row written not evicted": (
        'apart "bn.st w0, OUT(x0)", "bn.st w1, OUT + 32(x0)"',
        "u_dmem.wdata_q",
    ),
}


def pack(lanes):
    return struct.pack(f"<{len(lanes)}{'H' if len(lanes) == 16 else 'I'}", *lanes)


def prepare(host, rng, varied, masked=True):
    def secret(count, bound):
        return [rng.randrange(bound) * varied for _ in range(count)]

    def split(data):
        mask = rng.randbytes(len(data)) if masked else bytes(len(data))
        return bytes(a ^ b for a, b in zip(data, mask, strict=True)), mask

    plain = (secret(8, 2**32), secret(8, 2**32), secret(16, KEM_Q), secret(8, DSA_Q))
    rows = [share for lanes in plain for share in split(pack(lanes))]
    masks = [rng.randrange(DSA_Q) * masked for _ in range(8)]
    rows += [pack([(x - m) % DSA_Q for x, m in zip(secret(8, DSA_Q), masks, strict=True)])]
    host.write_bytes(Reg.DMEM, b"".join([*rows, pack(masks), bytes(96)]))
    host.set_sideload(*(int.from_bytes(s, "little") for s in split(pack(secret(12, 2**32)))))


def assess(body, traces, writer=prepare, **options):
    program = Program(assemble(f"{MACROS}{body}\nnop\nnop\necall").imem)
    return ttest.assess(program, writer, traces, **options)


def leaks_in(result, pattern):
    return any(fnmatchcase(leak.signal, pattern) for leak in result.leaks)


@pytest.mark.parametrize("name", ["LINEAR", "ADDITIONS", "CONVERSIONS", "KECCAK", "STOCK_UNITS"])
def test_code_that_keeps_the_rules_does_not_leak(name):
    result = assess(globals()[name], TRACES)
    print(f"{name}: {result.summary()}")
    assert not result.leaks
    # Both shares are in the traces. The other programs would need more runs to show that.
    assert result.second_order > ttest.THRESHOLD or name not in ("CONVERSIONS", "STOCK_UNITS")


@pytest.mark.parametrize("name", BREACHES)
def test_a_breach_of_a_rule_is_found(name):
    body, signal = BREACHES[name]
    assert leaks_in(assess(body, 160 if "flags" in name else 40), signal)


@pytest.mark.parametrize(
    ("body", "signal"), [(ADDITIONS, "*.u_mai.*"), (KECCAK, "*.u_mk.*")], ids=["adder", "keccak"]
)
def test_inputs_with_masks_of_zero_leak(body, signal):
    assert leaks_in(assess(body, 40, lambda *args: prepare(*args, masked=False)), signal)


def test_the_adder_leaks_without_fresh_bits():
    zeroed = ["*.u_urnd.data_q", "*.u_urnd.u_data_parity.u_stored.*"]
    assert leaks_in(assess(ADDITIONS, 80, zeroed=zeroed), "*.u_adder.*")


def test_a_trace_can_end_early():
    body = "loopi 20, 1\nnop\nbn.xor w4, w0, w1"
    assert not assess(body, 40, cycles=25).leaks
    assert assess(body, 40, cycles=35).leaks


def test_the_command_names_the_line_and_draws_the_trace(tmp_path):
    source, elf, plot = (tmp_path / name for name in ("a.s", "a.elf", "t.svg"))
    source.write_text(
        ".section .text.start\nbn.ld w0, 0(x0)\nbn.ld w1, 32(x0)\necall\n"
        ".data\n.globl key\nkey: .zero 64\n"
    )
    build_elf([source], elf)

    def command(*flags):
        words = [os.environ["OTBN_LEAKAGE"], elf, "-q", "--traces=40", *flags]
        return subprocess.run(words, capture_output=True, text=True, check=False)

    done = command("--secret=key=boolean:32:0", "--plot", plot)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "FAIL")
    assert "a.s:3" in done.stdout
    assert "<svg" in plot.read_text()
    assert "whole words" in command("--secret=key=boolean:3:0").stderr
