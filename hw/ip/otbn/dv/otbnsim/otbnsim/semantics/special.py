# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Reads and writes of CSRs and WSRs."""

from otbn_tools.isa import SpecialReg, load_isa
from otbn_tools.registers import ErrBits
from otbnsim.emitter import Check, Emitter, Operands
from otbnsim.lanes import M32, M256
from otbnsim.semantics.registry import define
from otbnsim.state import Stall


def _find(e: Emitter, kind: str, address: int) -> SpecialReg | None:
    """The register, or None if using it is illegal."""
    register = load_isa().special_register(kind.lower(), address)
    if register is None:
        e.illegal(f"there is no {kind} {address:#x}")
    elif register.unit:
        if not e.attach(register.unit, register.name):
            return None
        e.used(register.unit)
    return register


def _read(e: Emitter, register: SpecialReg, size: int = 32) -> str:
    name = register.name
    if register.unit:
        return e.call(getattr(e.unit(register.unit), f"read_{name}"), e.cycle)
    if name == "rnd":
        cause = "the entropy source failed"
        e.hardware_checks.append(Check("host.rnd_error", "host.rnd_error", cause))
        e.wait_until(f"s.request_rnd({e.elapsed})", Stall.RND)
        e.do(f"s.refill_rnd({e.elapsed})")
        return "host.read_rnd()"
    if name == "urnd":
        return e.draw_urnd(size=size)
    if name.startswith("key_s"):
        e.fault_if("host.keys is None", ErrBits.KEY_INVALID, "there is no sideloaded key")
        return f"host.keys[{name[5]}] " + (f"& {M256}" if name.endswith("_l") else ">> 256")
    return {
        "acc": "int(s.acc)",
        "mod": "s.mod",
        "fg0": "s.flags(0)",
        "fg1": "s.flags(1)",
        "flags": "s.flags(0) | s.flags(1) << 4",
        "rnd_prefetch": "0",
        "insn_cnt": f"min(s.retired + {e.index}, {M32})",
        **{f"mod{word}": f"s.mod >> {32 * word}" for word in range(8)},
    }[name]


def _write_to_unit(e: Emitter, unit: object, name: str, value: str, *gprs: int) -> None:
    if refuse := getattr(unit, f"refuse_{name}", None):
        e.refuse(e.call(refuse, e.cycle, value), *gprs)
    e.do(e.call(getattr(unit, f"write_{name}"), e.cycle, value))


def _write(e: Emitter, register: SpecialReg, value: str, *gprs: int) -> None:
    name = register.name
    if register.read_only:
        return
    if register.unit:
        _write_to_unit(e, e.unit(register.unit), name, value, *gprs)
    elif name in ("acc", "mod"):
        e.set_special(f"s.{name}", value)
    elif name == "rnd_prefetch":
        e.do(f"s.request_rnd({e.elapsed})")
    elif name.startswith("mod"):
        shift = 32 * int(name[3])
        e.set_special("s.mod", f"s.mod & {M256 ^ M32 << shift} | ({value}) << {shift}")
    for group in range(2):
        if name in (f"fg{group}", "flags"):
            e.do(f"s.set_flags({group}, ({value}) >> {4 * group if name == 'flags' else 0})")
            e.wrote("fg", group)


def _read_csr(e: Emitter, register: SpecialReg) -> None:
    value = f"({_read(e, register, 4)}) & {M32}"
    if register.unit:  # such a read has no effect, and the check of a write may need it
        e.let("old", value)
    else:
        e.do(f"old = {value}")


@define("csrrs")
def csrrs(e: Emitter, op: Operands) -> None:
    if register := _find(e, "CSR", op.csr):
        bits = e.x(op.grs1)
        _read_csr(e, register)
        if op.grs1:
            _write(e, register, f"old | {bits}", op.grs1)
        e.set_x(op.grd, "old")


@define("csrrw")
def csrrw(e: Emitter, op: Operands) -> None:
    if register := _find(e, "CSR", op.csr):
        new = e.x(op.grs1)
        if op.grd:
            _read_csr(e, register)
        _write(e, register, new, op.grs1)
        e.set_x(op.grd, "old")


@define("bn.wsrr")
def wsrr(e: Emitter, op: Operands) -> None:
    if register := _find(e, "WSR", op.wsr):
        e.set_w(op.wrd, _read(e, register))


@define("bn.wsrw")
def wsrw(e: Emitter, op: Operands) -> None:
    if register := _find(e, "WSR", op.wsr):
        _write(e, register, e.w(op.wrs))
