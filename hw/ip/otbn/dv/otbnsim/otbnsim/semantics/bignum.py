# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Arithmetic on whole 256-bit numbers."""

from otbnsim.emitter import Emitter, Operands
from otbnsim.lanes import M64, M128, M256, mask
from otbnsim.semantics.registry import define
from otbnsim.state import flag_result


def _shifted(e: Emitter, op: Operands, wdr: int) -> str:
    if not op.shift_bits:
        return e.w(wdr)
    if op.spelling("shift_type") == ">>":
        return f"({e.w(wdr)} >> {op.shift_bits})"
    return f"({e.w(wdr)} << {op.shift_bits} & {M256})"


def _sum(e: Emitter, op: Operands, terms: str) -> str:
    """Set all four flags from a sum or a difference, and return it cut to 256 bits."""
    e.do(f"total = {terms}")
    e.do(f"value = total & {M256}")
    e.set_flags(op.flag_group, "value", carry="total != value")
    return "value"


@define("bn.add", "{a} + {b}")
@define("bn.sub", "{a} - {b}")
@define("bn.addc", "{a} + {b} + {c}")
@define("bn.subb", "{a} - {b} - {c}")
def add(e: Emitter, op: Operands, formula: str) -> None:
    e.set_w(op.wrd, compare(e, op, formula))


@define("bn.cmp", "{a} - {b}")
@define("bn.cmpb", "{a} - {b} - {c}")
def compare(e: Emitter, op: Operands, formula: str) -> str:
    a, b, c = e.w(op.wrs1), _shifted(e, op, op.wrs2), f"carry[{op.flag_group}]"
    return _sum(e, op, formula.format(a=a, b=b, c=c))


@define("bn.addi", "+")
@define("bn.subi", "-")
def add_immediate(e: Emitter, op: Operands, sign: str) -> None:
    e.set_w(op.wrd, _sum(e, op, f"{e.w(op.wrs)} {sign} {op.imm}"))


@define("bn.addm")
def addm(e: Emitter, op: Operands) -> None:
    e.do(f"total = {e.w(op.wrs1)} + {e.w(op.wrs2)}")
    e.set_w(op.wrd, f"(total - s.mod if total >= s.mod else total) & {M256}")


@define("bn.subm")
def subm(e: Emitter, op: Operands) -> None:
    e.do(f"total = {e.w(op.wrs1)} - {e.w(op.wrs2)}")
    e.set_w(op.wrd, f"total + s.mod & {M256} if total < 0 else total")


@define("bn.and", "&")
@define("bn.or", "|")
@define("bn.xor", "^")
def logical(e: Emitter, op: Operands, operator: str) -> None:
    e.set_w(op.wrd, f"{e.w(op.wrs1)} {operator} {_shifted(e, op, op.wrs2)}")
    e.set_flags(op.flag_group, e.w(op.wrd))


@define("bn.not")
def invert(e: Emitter, op: Operands) -> None:
    e.set_w(op.wrd, f"{_shifted(e, op, op.wrs)} ^ {M256}")
    e.set_flags(op.flag_group, e.w(op.wrd))


@define("bn.rshi")
def rshi(e: Emitter, op: Operands) -> None:
    high = f"({e.w(op.wrs1)} & {mask(op.imm)}) << {256 - op.imm}"
    e.set_w(op.wrd, f"{high} | {e.w(op.wrs2)} >> {op.imm}")


@define("bn.lshi")
def lshi(e: Emitter, op: Operands) -> None:
    e.set_w(op.wrd, f"{e.w(op.wrs2)} << {op.imm} & {M256}")


@define("bn.sel")
def select(e: Emitter, op: Operands) -> None:
    flags = {"C": "carry[{}]", "M": "result[{}] >> 255 & 1", "L": "result[{}] & 1"}
    flag = flags.get(op.spelling("flag"), "result[{}] <= 0").format(op.flag_group)
    e.set_w(op.wrd, f"{e.w(op.wrs1)} if {flag} else {e.w(op.wrs2)}")


@define("bn.mov")
def move(e: Emitter, op: Operands) -> None:
    e.set_w(op.wrd, e.w(op.wrs))


_QUARTERS = (f"{{}} & {M64}", f"{{}} >> 64 & {M64}", f"{{}} >> 128 & {M64}", "{} >> 192")


def _accumulated(e: Emitter, op: Operands) -> tuple[str, int]:
    """ACC plus the product, and the most that this can be."""
    a, b = (
        e.part_of_w(wdr, f"q{quarter}", _QUARTERS[quarter])
        for wdr, quarter in ((op.wrs1, op.wrs1_qwsel), (op.wrs2, op.wrs2_qwsel))
    )
    total = f"({a} * {b} << {op.acc_shift_imm})" if op.acc_shift_imm else f"{a} * {b}"
    limit = M64 * M64 << op.acc_shift_imm
    if not op.zero_acc:
        total, limit = f"s.acc + {total}", e.known.acc_limit + limit
    return (total, limit) if limit <= M256 else (f"{total} & {M256}", M256)


@define("bn.mulqacc")
def mulqacc(e: Emitter, op: Operands) -> None:
    total, limit = _accumulated(e, op)
    e.set_special("s.acc", total)
    e.known.acc_limit = limit


@define("bn.mulqacc.wo")
def mulqacc_whole(e: Emitter, op: Operands) -> None:
    mulqacc(e, op)
    e.set_w(op.wrd, "s.acc")
    e.set_flags(op.flag_group, "s.acc")


@define("bn.mulqacc.so")
def mulqacc_half(e: Emitter, op: Operands) -> None:
    total, limit = _accumulated(e, op)
    e.do(f"total = {total}")
    e.do(f"half = total & {M128}")
    e.set_special("s.acc", "total >> 128")
    e.known.acc_limit = limit >> 128
    old = f"result[{op.flag_group}]"
    zero = flag_result(0, 0, 1)
    if op.spelling("wrd_hwsel") == "L":  # M stays
        e.set_w(op.wrd, f"{e.w(op.wrd)} & {M128 << 128} | half")
        e.set_flags(op.flag_group, f"{old} & {1 << 255} | (half or {zero})")
    else:  # L stays, and so does Z if this half is zero
        e.set_w(op.wrd, f"{e.w(op.wrd)} & {M128} | half << 128")
        e.set_flags(op.flag_group, f"{old} & 1 | (half << 128 or ({zero} if {old} <= 0 else 2))")
