# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Programs that run one gadget, for its tests and its leakage experiments."""

from masked_host import snippet

_KEM_SIZE = 2048

# In ML-DSA's, each share of `x` has a spare row, an input from IN on, and an output from OUT on.
IN, OUT, SIZE = 32, 1056, 3104
_DSA_NAMES = f"""
.include "mldsa/names.inc"
.equ SHARE_1, {SIZE}
.equ x_nonce, x19
.equ stream_seed, x_s0 + {IN}
.equ squeezed, x_s0 + {OUT}
.include "common/ntt.inc"
.macro mark
  reveal "a test"
.endm
.bss
.balign 32
before_result: .zero 32
result: .zero 1024
"""


def kem_gadget(folder, name, code):
    """A program in which x10 and x11 address share 0 of the secrets x and y, and x12 `public`."""
    setup = folder / "setup.inc"
    setup.write_text(f".equ Q, 3329\n.equ SHARE, {_KEM_SIZE}\n")
    start = ".pushsection .bss\nhost_buffer public, 512\n.popsection\n"
    start += "la x10, x_s0\nla x11, y_s0\nla x12, public\nli x5, -1\ncsrrw x0, sec_join_mask, x5\n"
    includes = [setup, "common/ntt.inc", f"masked/gadgets/{name}"]
    return snippet(folder, start + code, includes, x=_KEM_SIZE, y=_KEM_SIZE)


def compression(folder, routine, row):
    """The product is x and the noise y. `row` has the arguments of compress_row."""
    code = f"""
        .pushsection .data
        row: compress_row {row}
        .popsection
        la x12, row
        unroll i, 16, bn.ld w0+i, (SHARE+32*i)(x10)
        jal x1, {routine}
        clear_write
        unroll i, 16, bn.st w0+i, (SHARE+32*i)(x10)"""
    return kem_gadget(folder, "kem_compress.s", code)


def dsa_gadget(folder, code, *files):
    """A program in which x10 addresses share 0 of the input, and x11 `result`."""
    (folder / "names.inc").write_text(_DSA_NAMES)
    includes = [f"masked/gadgets/dsa_{name}" for name in ("stream.inc", *files)]
    arguments = f"la x10, x_s0+{IN}\nla x11, result\n"
    return snippet(folder, arguments + code, [folder / "names.inc", *includes], x=SIZE)


def candidates_code(bound):
    """Judge eight rows of candidates, and gather those below the bound."""
    code = f"li x11, 8\nla x12, result\nli x13, {(16 - bound) * 0x11111111}\n"
    code += "jal x1, dsa_judge_candidates\n"
    for share in ("x_s0", "x_s1"):
        code += f"la x10, {share}+{IN}\nla x12, result\nla x13, {share}+{OUT}\njal x1, dsa_gather\n"
    return code
