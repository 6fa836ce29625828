# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Reads and writes of CSRs and WSRs."""

from otbn_tools.isa import load_isa
from otbn_tools.registers import ErrBits
from otbnsim.emitter import Check, Emitter, Operands
from otbnsim.lanes import M32, M256
from otbnsim.semantics.registry import define

# Whichever bits the host names are raised; these stand for them here.
RND_FAILURE = ErrBits.RND_REP_CHK_FAIL | ErrBits.RND_FIPS_CHK_FAIL


def _find(e: Emitter, kind: str, address: int) -> str | None:
    """The register's name, or None if using it is illegal."""
    register = load_isa().special_register(kind.lower(), address)
    if register is None:
        e.illegal(f"there is no {kind} {address:#x}")
    elif register.unit:
        e.illegal(f"this OTBN does not have OpenTitan's {kind} {register.name}")
    else:
        return register.name
    return None


def _read(e: Emitter, name: str) -> str:
    if name == "rnd":
        e.hardware_checks.append(Check("host.rnd_error", RND_FAILURE, "the entropy source failed"))
        return "host.read_rnd()"
    if name.startswith("key_s"):
        e.fault_if("host.keys is None", ErrBits.KEY_INVALID, "there is no sideloaded key")
        return f"host.keys[{name[5]}] " + (f"& {M256}" if name.endswith("_l") else ">> 256")
    return {
        "acc": "s.acc",
        "mod": "s.mod",
        "urnd": "s.urnd(256)",
        "fg0": "s.flags(0)",
        "fg1": "s.flags(1)",
        "flags": "s.flags(0) | s.flags(1) << 4",
        "rnd_prefetch": "0",
        "insn_cnt": f"min(s.retired + {e.index}, {M32})",
        **{f"mod{word}": f"s.mod >> {32 * word}" for word in range(8)},
    }[name]


def _write(e: Emitter, name: str, value: str) -> None:
    if name in ("acc", "mod"):
        e.set_special(name, value)
    elif name.startswith("mod"):
        shift = 32 * int(name[3])
        e.set_special("mod", f"s.mod & {M256 ^ M32 << shift} | ({value}) << {shift}")
    for group in range(2):
        if name in (f"fg{group}", "flags"):
            e.do(f"s.set_flags({group}, ({value}) >> {4 * group if name == 'flags' else 0})")
            e.wrote("fg", group)


@define("csrrs")
def csrrs(e: Emitter, op: Operands) -> None:
    if name := _find(e, "CSR", op.csr):
        bits = e.x(op.grs1)
        e.do(f"old = ({_read(e, name)}) & {M32}")
        if op.grs1:
            _write(e, name, f"old | {bits}")
        e.set_x(op.grd, "old")


@define("csrrw")
def csrrw(e: Emitter, op: Operands) -> None:
    if name := _find(e, "CSR", op.csr):
        new = e.x(op.grs1)
        if op.grd:
            e.do(f"old = ({_read(e, name)}) & {M32}")
        _write(e, name, new)
        e.set_x(op.grd, "old")


@define("bn.wsrr")
def wsrr(e: Emitter, op: Operands) -> None:
    if name := _find(e, "WSR", op.wsr):
        e.set_w(op.wrd, _read(e, name))


@define("bn.wsrw")
def wsrw(e: Emitter, op: Operands) -> None:
    if name := _find(e, "WSR", op.wsr):
        _write(e, name, e.w(op.wrs))
