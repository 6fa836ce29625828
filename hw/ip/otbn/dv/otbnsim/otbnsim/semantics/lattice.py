# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Arithmetic and rounding modulo the primes of ML-KEM and ML-DSA."""

from otbn_tools.constraints import bank
from otbnsim.dmem import ROW_BYTES
from otbnsim.emitter import Emitter, Operands
from otbnsim.lanes import lanewise, mask, repeat, unzip_words, zip_words
from otbnsim.rings import DSA, KEM, Ring
from otbnsim.semantics.registry import define

_EVEN = repeat(mask(12), 32)  # the first ML-KEM coefficient of each word


def _ring(op: Operands) -> Ring:
    return DSA if op.spelling("ring") == ".dsa" else KEM


def _coefficients(ring: Ring, value: str) -> str:
    return f"({value} & {ring.coefficients})"


def _factor(e: Emitter, op: Operands) -> str:
    """The register operand of a product with a twiddle, its pairs arranged as the suffix says."""
    a = e.w(op.wrs)
    return {
        ".kem.even": f"({a} & {_EVEN}) * 0x10001",
        ".kem.odd": f"({a} >> 16 & {_EVEN}) * 0x10001",
        ".kem.swap": f"({a} & {_EVEN}) << 16 | {a} >> 16 & {_EVEN}",
    }.get(op.spelling("ring"), _coefficients(_ring(op), a))


def _twiddles(op: Operands) -> str:
    """The selected words of TW, repeated to fill a vector."""
    count = 1 << (op.tw_sel & 3)
    first = op.tw_sel >> 2 & -count
    if count == 8:
        return _coefficients(_ring(op), "pqc.tw")
    selected = f"pqc.tw >> {32 * first} & {_ring(op).coefficients & mask(32 * count)}"
    return f"({selected}) * {repeat(1, 32 * count)}"


def _reload(e: Emitter, op: Operands) -> None:
    if op.grs:
        e.address(op.grs, 0, ROW_BYTES)
        e.set_special("pqc.tw", e.load_row())
        e.advance(op.grs, ROW_BYTES)


def _combine(e: Emitter, op: Operands, subtract: bool, a: int, b: str) -> None:
    ring = _ring(op)
    e.set_w(op.wrd, e.call(ring.subtract if subtract else ring.add, _coefficients(ring, e.w(a)), b))


@define("bn.movt")
def movt(e: Emitter, op: Operands) -> None:
    e.set_special("pqc.tw", e.w(op.wrs))


@define("bn.qadd", False)
@define("bn.qsub", True)
def add(e: Emitter, op: Operands, subtract: bool) -> None:
    ring = _ring(op)
    _combine(e, op, subtract, op.wrs1, e.call(ring.reduce, _coefficients(ring, e.w(op.wrs2))))


@define("bn.qmul")
def multiply(e: Emitter, op: Operands) -> None:
    ring = _ring(op)
    a, b = _coefficients(ring, e.w(op.wrs1)), _coefficients(ring, e.w(op.wrs2))
    e.set_w(op.wrd, e.call(ring.multiply, a, b))


@define("bn.qaddt", False)
@define("bn.qsubt", True)
def add_twiddle(e: Emitter, op: Operands, subtract: bool) -> None:
    _combine(e, op, subtract, op.wrs, e.call(_ring(op).reduce, _twiddles(op)))
    _reload(e, op)


@define("bn.qmult")
def multiply_twiddle(e: Emitter, op: Operands) -> None:
    e.set_w(op.wrd, e.call(_ring(op).multiply, _factor(e, op), _twiddles(op)))
    _reload(e, op)


@define("bn.qmac", False)
@define("bn.qmsub", True)
def accumulate(e: Emitter, op: Operands, subtract: bool) -> None:
    _combine(e, op, subtract, op.wrd, e.call(_ring(op).multiply, _factor(e, op), _twiddles(op)))
    _reload(e, op)


def _finish_butterfly(e: Emitter, op: Operands) -> None:
    e.set_w(op.wr1, "a")
    e.set_w(op.wr2, "b")
    _reload(e, op)
    if bank(op.wr1) == bank(op.wr2):
        e.illegal(f"w{op.wr1} and w{op.wr2} are in the same bank")


@define("bn.ct")
def cooley_tukey(e: Emitter, op: Operands) -> None:
    ring = _ring(op)
    e.do(f"a = {_coefficients(ring, e.w(op.wr1))}")
    e.do(f"b = {e.call(ring.multiply, _coefficients(ring, e.w(op.wr2)), _twiddles(op))}")
    results = e.call(ring.add, "a", "b"), e.call(ring.subtract, "a", "b")
    e.do(f"a, b = {e.call(zip_words, *results) if op.zip else ', '.join(results)}")
    _finish_butterfly(e, op)


@define("bn.gs")
def gentleman_sande(e: Emitter, op: Operands) -> None:
    ring = _ring(op)
    inputs = _coefficients(ring, e.w(op.wr1)), _coefficients(ring, e.w(op.wr2))
    e.do(f"a, b = {e.call(unzip_words, *inputs) if op.zip else ', '.join(inputs)}")
    product = e.call(ring.multiply, e.call(ring.subtract, "b", "a"), _twiddles(op))
    e.do(f"a, b = {e.call(ring.add, 'a', 'b')}, {e.call(ring.subtract, 0, product)}")
    _finish_butterfly(e, op)


@define("bn.compress")
def compress(e: Emitter, op: Operands) -> None:
    formula = f"(({{a}} << {op.bits}) + {KEM.q // 2}) // {KEM.q} & {mask(op.bits)}"
    e.set_w(op.wrd, e.call(lanewise(formula, 16), _coefficients(KEM, e.w(op.wrs))))


@define("bn.decompress")
def decompress(e: Emitter, op: Operands) -> None:
    formula = f"({{a}} & {mask(op.bits)}) * {KEM.q} + {1 << op.bits - 1} >> {op.bits}"
    e.set_w(op.wrd, e.call(lanewise(formula, 16), e.w(op.wrs)))


def _decomposition(parts: int) -> tuple[str, str]:
    """FIPS 204's r1, before it wraps from `parts` to 0, and r0, as formulas of a lane."""
    step = (DSA.q - 1) // parts  # 2 * gamma2
    raised = f"({{a}} % {DSA.q} + {step // 2 - 1})"
    return f"{raised} // {step}", f"{raised} % {step} - {step // 2 - 1}"


@define("bn.highbits")
def high_bits(e: Emitter, op: Operands) -> None:
    high, _ = _decomposition(op.parts)
    e.set_w(op.wrd, e.call(lanewise(f"{high} % {op.parts}", 32), _coefficients(DSA, e.w(op.wrs))))


@define("bn.usehint")
def use_hint(e: Emitter, op: Operands) -> None:
    # Where r1 wraps, r0 is at most 0 already, so FIPS 204's further step down changes nothing.
    high, low = _decomposition(op.parts)
    formula = f"({high} + ({{h}} & 1 and (1 if {low} > 0 else -1))) % {op.parts}"
    e.set_w(op.wrd, e.call(lanewise(formula, 32, "a h"), _coefficients(DSA, e.w(op.wrs)), "pqc.tw"))
    _reload(e, op)
