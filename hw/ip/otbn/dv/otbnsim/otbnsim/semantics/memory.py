# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Loads, stores and indirect moves."""

from otbn_tools.registers import ErrBits
from otbnsim.dmem import ROW_BYTES
from otbnsim.emitter import Emitter, Operands
from otbnsim.lanes import M256, fields, mask
from otbnsim.rings import DSA, bit_pack_bounds
from otbnsim.semantics.registry import define

_BOTH_INCREMENTS = "it increments both of its registers"


@define("lw")
def lw(e: Emitter, op: Operands) -> None:
    e.address(op.grs1, op.offset, 4)
    e.set_x(op.grd, e.load_word(), loaded=True)


@define("sw")
def sw(e: Emitter, op: Operands) -> None:
    e.address(op.grs1, op.offset, 4)
    e.store_word(e.x(op.grs2))


def _wdr_index(e: Emitter, name: str, gpr: int) -> str:
    e.let(name, e.x(gpr))
    e.fault_if(f"{name} > 31", ErrBits.ILLEGAL_INSN, f"there is no register w{{{name}}}", gpr)
    e.checked_small(gpr, name)
    return name


def _increment(e: Emitter, *choices: tuple[int, int, int]) -> None:
    """Apply the `++` that is set, of those given as (option, GPR, step)."""
    chosen = [(gpr, step) for option, gpr, step in choices if option]
    if len(chosen) > 1:
        e.illegal(_BOTH_INCREMENTS)
    elif chosen:
        e.advance(*chosen[0])


@define("bn.lid")
def lid(e: Emitter, op: Operands) -> None:
    e.address(op.grs1, op.offset, ROW_BYTES)
    e.set_w(_wdr_index(e, "index", op.grd), e.load_row())
    _increment(e, (op.grs1_inc, op.grs1, ROW_BYTES), (op.grd_inc, op.grd, 1))


@define("bn.sid")
def sid(e: Emitter, op: Operands) -> None:
    e.address(op.grs1, op.offset, ROW_BYTES)
    e.store_row(e.w(_wdr_index(e, "index", op.grs2)))
    _increment(e, (op.grs1_inc, op.grs1, ROW_BYTES), (op.grs2_inc, op.grs2, 1))


@define("bn.movr")
def movr(e: Emitter, op: Operands) -> None:
    e.set_w(_wdr_index(e, "index", op.grd), e.w(_wdr_index(e, "source", op.grs)))
    _increment(e, (op.grs_inc, op.grs, 1), (op.grd_inc, op.grd, 1))


@define("bn.ld")
def ld(e: Emitter, op: Operands) -> None:
    e.address(op.grs, op.offset, ROW_BYTES)
    e.set_w(op.wrd, e.load_row())
    _increment(e, (op.grs_inc, op.grs, ROW_BYTES))


@define("bn.st")
def st(e: Emitter, op: Operands) -> None:
    e.address(op.grs, op.offset, ROW_BYTES)
    e.store_row(e.w(op.wrs))
    _increment(e, (op.grs_inc, op.grs, ROW_BYTES))


@define("bn.ldt")
def ldt(e: Emitter, op: Operands) -> None:
    e.address(op.grs, op.offset, ROW_BYTES)
    e.set_special("pqc.tw", e.load_row())
    _increment(e, (op.grs_inc, op.grs, ROW_BYTES))


@define("bn.ldp.8s", 32, False)
@define("bn.ldp.16h", 16, False)
@define("bn.ldps", 32, True)
def load_packed(e: Emitter, op: Operands, bits: int, signed: bool) -> None:
    layout = fields(bits, op.width)
    e.address(op.grs, layout.bytes - 1, 1)
    e.let("start", f"{e.x(op.grs)} & 31")
    e.do(f"row = {e.load_row()}")
    e.do(f"data = row if start <= {ROW_BYTES - layout.bytes} else pqc.sb | row << 256")
    lanes = e.call(layout.spread, "data >> 8 * start")
    e.set_w(op.wrd, e.call(DSA.subtract, bit_pack_bounds(op.width), lanes) if signed else lanes)
    e.set_special("pqc.sb", "row")
    e.advance(op.grs, layout.bytes)


@define("bn.stp.8s", 32)
@define("bn.stp.16h", 16)
def store_packed(e: Emitter, op: Operands, bits: int) -> None:
    layout = fields(bits, op.width)
    e.address(op.grs, 0, 1)
    e.let("start", "(address & 31) * 8")
    # Both run past the row's end if the bytes do; what is past it wraps to the buffer's start.
    e.do(f"data = {e.call(layout.gather, e.w(op.wrs))} << start")
    e.do(f"place = {mask(8 * layout.bytes)} << start")
    e.do(f"row = (pqc.sb & ~place | data) & {M256}")
    e.store_row("row", f"start >= {256 - 8 * layout.bytes}")
    e.set_special("pqc.sb", "row & ~(place >> 256) | data >> 256")
    e.advance(op.grs, layout.bytes)
