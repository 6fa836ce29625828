# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The sponge and its samplers."""

from otbnsim.emitter import Emitter, Operands
from otbnsim.lanes import fields
from otbnsim.rings import DSA, bit_pack_bounds
from otbnsim.semantics.registry import define


@define("kc.init")
def init(e: Emitter, op: Operands) -> None:
    e.do(f"sponge.init({op.spelling('mode')!r})")


@define("kc.absorb")
def absorb(e: Emitter, op: Operands) -> None:
    e.do(f"sponge.give({e.w(op.wrs)}, {op.size})")


@define("kc.absorbn")
def absorb_counted(e: Emitter, op: Operands) -> None:
    e.do(f"sponge.give({e.w(op.wrs)}, min({e.x(op.grs)}, 32))")


@define("kc.absorbx")
def absorb_gpr(e: Emitter, op: Operands) -> None:
    e.do(f"sponge.give({e.x(op.grs)}, {op.size})")


@define("kc.pad")
def pad(e: Emitter, op: Operands) -> None:
    e.do(f"sponge.pad({op.domain})")


@define("kc.squeeze")
def squeeze(e: Emitter, op: Operands) -> None:
    e.set_w(op.wrd, f"sponge.take({op.size})")


@define("kc.squeezex")
def squeeze_gpr(e: Emitter, op: Operands) -> None:
    e.do("byte = sponge.take(1)")
    e.set_x(op.grd, "byte")


@define("kc.save")
def save(e: Emitter, op: Operands) -> None:
    e.set_w(op.wrd, f"sponge.save({op.row})")


@define("kc.restore")
def restore(e: Emitter, op: Operands) -> None:
    e.do(f"sponge.restore({op.row}, {e.w(op.wrs)})")


@define("kc.mask")
def mask(e: Emitter, op: Operands) -> None:
    lanes = e.call(fields(32, op.width).spread, f"sponge.take({op.width})")
    e.set_w(op.wrd, e.call(DSA.subtract, bit_pack_bounds(op.width), lanes))


@define("kc.cbd")
def centred_binomial(e: Emitter, op: Operands) -> None:
    e.set_w(op.wrd, f"sponge.centred_binomial({op.eta})")


@define("kc.uniform")
def uniform(e: Emitter, op: Operands) -> None:
    e.set_w(op.wrd, f"sponge.uniform_{op.spelling('ring')[1:]}()")


@define("kc.bounded")
def bounded(e: Emitter, op: Operands) -> None:
    e.set_w(op.wrd, f"sponge.bounded({op.eta})")
