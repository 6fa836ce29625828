# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""General vector instructions."""

from otbnsim.emitter import Emitter, Operands
from otbnsim.lanes import LANES, M32, M256, fields, lanewise, mask, repeat
from otbnsim.semantics.registry import define

_LANE_BITS = {".16h": 16, ".8s": 32, ".4d": 64, ".2q": 128}

_PRODUCT = "{a} * {b} & 0xFFFFFFFF"
_MONTGOMERY = "{a} * {b} + ({a} * {b} * m & 0xFFFFFFFF) * q >> 32 & 0xFFFFFFFF"
_SIGNED_HALF = "(({} & 0xFFFF ^ 0x8000) - 0x8000)"


def _bits(op: Operands, fixed: int | None = None) -> int:
    """The lane size, which is either part of the mnemonic or an operand."""
    return fixed or _LANE_BITS[op.spelling("elen")]


def _with_modulus(e: Emitter, formula: str, a: str, b: str) -> str:
    """A formula on 32-bit lanes that may use q and m, the low two words of MOD."""
    function = lanewise(formula, 32, "a b", "q m")
    return e.call(function, a, b, f"s.mod & {M32}", f"s.mod >> 32 & {M32}")


@define("bn.addv")
@define("bn.addv.16h", 16)
def add(e: Emitter, op: Operands, bits: int | None = None) -> None:
    e.set_w(op.wrd, e.call(LANES[_bits(op, bits)].add, e.w(op.wrs1), e.w(op.wrs2)))


@define("bn.subv")
@define("bn.subv.16h", 16)
def subtract(e: Emitter, op: Operands, bits: int | None = None) -> None:
    e.set_w(op.wrd, e.call(LANES[_bits(op, bits)].subtract, e.w(op.wrs1), e.w(op.wrs2)))


@define("bn.addvm", "{a} + {b} - (q if {a} + {b} >= q else 0) & 0xFFFFFFFF")
@define("bn.subvm", "{a} - {b} + (q if {a} < {b} else 0) & 0xFFFFFFFF")
def add_modular(e: Emitter, op: Operands, formula: str) -> None:
    e.set_w(op.wrd, _with_modulus(e, formula, e.w(op.wrs1), e.w(op.wrs2)))


@define("bn.mulv", _PRODUCT, False)
@define("bn.mulvl", _PRODUCT, True)
@define("bn.mulvm", _MONTGOMERY, False)
@define("bn.mulvml", _MONTGOMERY, True)
def multiply(e: Emitter, op: Operands, formula: str, by_lane: bool) -> None:
    b = e.w(op.wrs2)
    if by_lane:
        b = f"({b} >> {32 * op.lane} & {M32}) * {LANES[32].ones}"
    e.set_w(op.wrd, _with_modulus(e, formula, e.w(op.wrs1), b))
    # Each third cycle advances URND, even if it is stopped: counted back from the last, these.
    cycles, forced = (12, (10, 7, 4, 1)) if formula is _MONTGOMERY else (4, (1,))
    e.set_special("s.acc", f"generator.read_later({e.elapsed} + {cycles}, {forced})")
    e.defers_acc = True


@define("bn.mulvec32", _PRODUCT)
@define("bn.mulvec", f"{_SIGNED_HALF.format('{a}')} * {_SIGNED_HALF.format('{b}')} & 0xFFFFFFFF")
def multiply_keeping_acc(e: Emitter, op: Operands, formula: str) -> None:
    e.set_w(op.wrd, e.call(lanewise(formula, 32, "a b"), e.w(op.wrs1), e.w(op.wrs2)))


@define("bn.trn1", False)
@define("bn.trn2", True)
@define("bn.trn1.16h", False, 16)
@define("bn.trn2.16h", True, 16)
def transpose(e: Emitter, op: Operands, odd: bool, bits: int | None = None) -> None:
    bits = _bits(op, bits)
    even = repeat(mask(bits), 2 * bits)
    a, b = e.w(op.wrs1), e.w(op.wrs2)
    if odd:
        e.set_w(op.wrd, f"{a} >> {bits} & {even} | {b} & {even << bits}")
    else:
        e.set_w(op.wrd, f"{a} & {even} | ({b} & {even}) << {bits}")


@define("bn.shv")
@define("bn.shv.16h", 16)
def shift(e: Emitter, op: Operands, bits: int | None = None) -> None:
    bits = _bits(op, bits)
    kept = repeat(mask(bits) >> op.shift_bits, bits)
    if op.spelling("shift_type") == ">>":
        e.set_w(op.wrd, f"{e.w(op.wrs)} >> {op.shift_bits} & {kept}")
    else:
        e.set_w(op.wrd, f"({e.w(op.wrs)} & {kept}) << {op.shift_bits}")


@define("bn.shva")
def shift_arithmetic(e: Emitter, op: Operands) -> None:
    e.set_w(op.wrd, e.call(LANES[_bits(op)].shift_arithmetic, e.w(op.wrs), op.shift_bits))


@define("bn.cmpltv")
def less(e: Emitter, op: Operands) -> None:
    e.set_w(op.wrd, e.call(LANES[_bits(op)].less, e.w(op.wrs1), e.w(op.wrs2)))


@define("bn.anyv")
def any_between(e: Emitter, op: Operands) -> None:
    found = e.call(LANES[_bits(op)].any_between, e.w(op.wrs), e.x(op.grs1), e.x(op.grs2))
    e.set_flags(op.flag_group, carry=f"carry[{op.flag_group}] | {found}")


@define("bn.broadcast")
def broadcast(e: Emitter, op: Operands) -> None:
    e.set_w(op.wrd, f"{e.x(op.grs)} * {LANES[32].ones}")


@define("bn.unpk")
def unpack(e: Emitter, op: Operands) -> None:
    joined = f"({e.w(op.wrs1)} << 256 | {e.w(op.wrs2)}) >> {op.shift_bits}"
    e.set_w(op.wrd, e.call(fields(32, 24).spread, joined))


@define("bn.pack")
def pack(e: Emitter, op: Operands) -> None:
    a, b = (e.call(fields(32, 24).gather, e.w(wdr)) for wdr in (op.wrs1, op.wrs2))
    e.set_w(op.wrd, f"({a} << 256 | {b} << 64) >> {op.shift_bits} & {M256}")
