# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The instructions of the masked configuration."""

import struct
from collections.abc import Callable

from otbnsim.emitter import Emitter, Operands
from otbnsim.lanes import LANES, mask
from otbnsim.rings import DSA, KEM
from otbnsim.semantics.registry import define
from otbnsim.state import Stall

_RINGS = {".kem": KEM, ".dsa": DSA}


def _put(e: Emitter, op: Operands, share: int) -> None:
    e.refuse(f"sec.refuse_put({e.cycle}, {bool(share)})")
    e.wait_until(f"sec.put_from({e.cycle})", Stall.ADDER)
    e.do(f"a, b = sec.put({share}, {e.w(op.wrs1)}, {e.w(op.wrs2)})")


def _launch(e: Emitter, op: Operands, value: str, passes: int) -> None:
    _put(e, op, 1)
    e.do(f"sec.launch({e.cycle}, {value}, {passes}, {bool(op.joined)})")


@define("sec.put")
def put(e: Emitter, op: Operands) -> None:
    _put(e, op, 0)


@define("sec.add")
def add(e: Emitter, op: Operands) -> None:
    _launch(e, op, e.call(LANES[32].add, "a", "b"), 1)


@define("sec.and")
def conjunction(e: Emitter, op: Operands) -> None:
    _launch(e, op, "a & b", 1)


@define("sec.subq")
def subtract(e: Emitter, op: Operands) -> None:
    ring = _RINGS[op.spelling("ring")]
    _launch(e, op, e.call(ring.subtract, f"a & {ring.coefficients}", f"b & {ring.coefficients}"), 2)


@define("sec.get")
def get(e: Emitter, op: Operands) -> None:
    e.refuse("sec.refuse_get()")
    e.wait_until(f"sec.get_from({e.cycle})", Stall.ADDER)
    e.set_w(op.wrd, f"sec.get({e.cycle}, {op.share})")


def _reduction(q: int, layout: str, stride: int, bits: int) -> Callable[[int], int]:
    """From a block of URND to lanes: one field of so many bits for each, modulo q."""
    pack, starts, field = struct.Struct(layout).pack, range(0, 384, stride), mask(bits)
    return lambda block: int.from_bytes(
        pack(*[(block >> start & field) % q for start in starts]), "little"
    )


_MASKS = {".kem": _reduction(KEM.q, "<16H", 24, 24), ".dsa": _reduction(DSA.q, "<8I", 48, 46)}


@define("sec.rndq")
def random_mask(e: Emitter, op: Operands) -> None:
    e.set_w(op.wrd, e.call(_MASKS[op.spelling("ring")], e.draw_urnd(whole=True)))


@define("sec.keep")
def keep(e: Emitter, op: Operands) -> None:
    e.do(f"data, full = pqc.sponge.keep({e.w(op.wrs1)}, {e.w(op.wrs2)})")
    e.set_w(op.wrd, "data")
    e.set_x(op.grd, "32 * full")


@define("sec.clear")
def clear(e: Emitter, op: Operands) -> None:
    for wdr in {"low": range(16), "high": range(16, 32), "all": range(32)}[op.spelling("halves")]:
        e.set_w(wdr, "0")


@define("mk.init")
def init(e: Emitter, op: Operands) -> None:
    e.do(f"mk.init({e.draw_urnd()})")


@define("mk.permute")
def permute(e: Emitter, op: Operands) -> None:
    e.wait_until("mk.ready", Stall.KECCAK)
    e.do(f"mk.permute({e.cycle})")


@define("mk.xor")
def xor(e: Emitter, op: Operands) -> None:
    e.wait_until("mk.ready", Stall.KECCAK)
    e.do(f"mk.xor({op.share}, {op.row}, {e.w(op.wrs)})")


@define("mk.read")
def read(e: Emitter, op: Operands) -> None:
    e.wait_until("mk.ready", Stall.KECCAK)
    e.set_w(op.wrd, f"mk.read({op.share}, {op.row})")
