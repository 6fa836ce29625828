# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Arithmetic on GPRs, and control flow."""

from otbn_tools.registers import ErrBits
from otbnsim.emitter import Emitter, Operands
from otbnsim.lanes import M32
from otbnsim.semantics.registry import define
from otbnsim.state import LOOP_STACK_DEPTH

_ADD = "{a} + {b} & 0xFFFFFFFF"
_SHIFT_LEFT = "{a} << ({b} & 31) & 0xFFFFFFFF"
_SHIFT_RIGHT = "{a} >> ({b} & 31)"
_SHIFT_SIGNED = "({a} ^ 0x80000000) - 0x80000000 >> ({b} & 31) & 0xFFFFFFFF"


@define("add", _ADD)
@define("sub", "{a} - {b} & 0xFFFFFFFF")
@define("and", "{a} & {b}")
@define("or", "{a} | {b}")
@define("xor", "{a} ^ {b}")
@define("sll", _SHIFT_LEFT)
@define("srl", _SHIFT_RIGHT)
@define("sra", _SHIFT_SIGNED)
def two_registers(e: Emitter, op: Operands, formula: str) -> None:
    e.set_x(op.grd, formula.format(a=e.x(op.grs1), b=e.x(op.grs2)))


@define("addi", _ADD)
@define("andi", "{a} & {b}")
@define("ori", "{a} | {b}")
@define("xori", "{a} ^ {b}")
def with_immediate(e: Emitter, op: Operands, formula: str) -> None:
    e.set_x(op.grd, formula.format(a=e.x(op.grs1), b=op.imm & M32))


@define("slli", _SHIFT_LEFT)
@define("srli", _SHIFT_RIGHT)
@define("srai", _SHIFT_SIGNED)
def shift(e: Emitter, op: Operands, formula: str) -> None:
    e.set_x(op.grd, formula.format(a=e.x(op.grs1), b=op.shamt))


@define("lui")
def lui(e: Emitter, op: Operands) -> None:
    e.set_x(op.grd, str(op.imm << 12))


@define("ctz")
def ctz(e: Emitter, op: Operands) -> None:
    e.let("a", f"{e.x(op.grs1)} | 1 << 32")
    e.set_x(op.grd, "(a & -a).bit_length() - 1")


@define("beq", "==")
@define("bne", "!=")
@define("bltu", "<")
@define("bgeu", ">=")
def branch(e: Emitter, op: Operands, relation: str) -> None:
    e.jump(e.pc + op.offset, f"{e.x(op.grs1)} {relation} {e.x(op.grs2)}", op.grs1, op.grs2)


@define("jal")
def jal(e: Emitter, op: Operands) -> None:
    e.jump(e.pc + op.offset)
    e.set_x(op.grd, str(e.pc + 4))


@define("jalr")
def jalr(e: Emitter, op: Operands) -> None:
    # A plain return takes the stack's top as it is, which lets `Machine.call` return to Python.
    plain = op.grs1 == 1 and not op.offset
    e.jump(e.pop() if plain else f"{e.x(op.grs1)} + {op.offset} & {M32}", None, op.grs1)
    e.set_x(op.grd, str(e.pc + 4))


@define("ecall")
def ecall(e: Emitter, op: Operands) -> None:
    e.jump(e.pc)
    e.halts = True


@define("wfi")
def wfi(e: Emitter, op: Operands) -> None:
    e.fault_if("not host.wfi_enabled", ErrBits.ILLEGAL_INSN, "the host has not enabled wfi")
    e.halts = True


def _start_loop(e: Emitter, count: str, body_size: int, *gprs: int) -> None:
    e.fault_if(f"not {count}", ErrBits.LOOP, "the loop's count is 0", *gprs)
    e.fault_if(f"len(s.outer_loops) == {LOOP_STACK_DEPTH}", ErrBits.LOOP, "the loop stack is full")
    e.do(f"s.push_loop({e.pc + 4}, {e.pc + 4 * body_size}, {count})")


@define("loop")
def loop(e: Emitter, op: Operands) -> None:
    _start_loop(e, e.x(op.grs), op.bodysize, op.grs)


@define("loopi")
def loopi(e: Emitter, op: Operands) -> None:
    _start_loop(e, str(op.iterations), op.bodysize)
