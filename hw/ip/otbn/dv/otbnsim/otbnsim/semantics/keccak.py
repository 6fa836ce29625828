# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The sponge and its samplers."""

from otbnsim.emitter import Emitter, Operands
from otbnsim.lanes import fields, mask
from otbnsim.rings import DSA, bit_pack_bounds
from otbnsim.semantics.registry import define
from otbnsim.state import Stall


def _steps(e: Emitter, call: str, *short_cut: str) -> str:
    """Call a method of the sponge, and stall for the cycles that it takes. Returns its answer.

    A `short_cut` is a condition, and statements that then do the same in one step, with no call.
    """
    e.do("sponge = pqc.sponge")
    e.wait_until("sponge.ready", Stall.KECCAK)
    more = e.stall("extra - sponge.waited", Stall.STEPS), e.stall("sponge.waited", Stall.KECCAK)
    lines = [
        f"sponge.now = now = {e.elapsed}",
        f"data = sponge.{call}",
        f"if extra := sponge.now - now - 1: {'; '.join(more)}; sponge.waited = 0",
    ]
    if short_cut:
        condition, *statements = short_cut
        indented = (f"    {line}" for line in lines)
        lines = [f"if {condition}: {'; '.join(statements)}", "else:", *indented]
    for line in lines:
        e.do(line)
    return "data"


def _give(e: Emitter, value: str, size: int) -> None:
    _steps(
        e,
        f"give({value}, {size})",
        f"(pos := sponge.pos) + {size} < sponge.rate and sponge.writable",
        f"sponge.value ^= ({value} & {mask(8 * size)}) << 8 * pos",
        f"sponge.pos = pos + {size}",
    )


def _take(e: Emitter, size: int) -> str:
    return _steps(
        e,
        f"take({size})",
        f"(pos := sponge.pos) + {size} < sponge.rate <= sponge.readable",
        f"data = (sponge.value >> 8 * pos if pos else sponge.value) & {mask(8 * size)}",
        f"sponge.pos = pos + {size}",
    )


@define("kc.init")
def init(e: Emitter, op: Operands) -> None:
    e.do(f"pqc.sponge.init({op.spelling('mode')!r})")


@define("kc.absorb")
def absorb(e: Emitter, op: Operands) -> None:
    _give(e, e.w(op.wrs), op.size)


@define("kc.absorbn")
def absorb_counted(e: Emitter, op: Operands) -> None:
    _steps(e, f"give({e.w(op.wrs)}, min({e.x(op.grs)}, 32))")


@define("kc.absorbx")
def absorb_gpr(e: Emitter, op: Operands) -> None:
    _give(e, e.x(op.grs), op.size)


@define("kc.pad")
def pad(e: Emitter, op: Operands) -> None:
    e.wait_until("pqc.sponge.ready", Stall.KECCAK)
    e.do(f"pqc.sponge.now = {e.elapsed}")
    e.do(f"pqc.sponge.pad({op.domain})")


@define("kc.squeeze")
def squeeze(e: Emitter, op: Operands) -> None:
    e.set_w(op.wrd, _take(e, op.size))


@define("kc.squeezex")
def squeeze_gpr(e: Emitter, op: Operands) -> None:
    e.set_x(op.grd, _take(e, 1))


@define("kc.save")
def save(e: Emitter, op: Operands) -> None:
    e.set_w(op.wrd, _steps(e, f"save({op.row})"))


@define("kc.restore")
def restore(e: Emitter, op: Operands) -> None:
    _steps(e, f"restore({op.row}, {e.w(op.wrs)})")


@define("kc.mask")
def expand_mask(e: Emitter, op: Operands) -> None:
    lanes = e.call(fields(32, op.width).spread, _take(e, op.width))
    e.set_w(op.wrd, e.call(DSA.subtract, bit_pack_bounds(op.width), lanes))


@define("kc.cbd")
def centred_binomial(e: Emitter, op: Operands) -> None:
    e.set_w(op.wrd, _steps(e, f"centred_binomial({op.eta})"))


@define("kc.uniform")
def uniform(e: Emitter, op: Operands) -> None:
    e.set_w(op.wrd, _steps(e, f"uniform_{op.spelling('ring')[1:]}()"))


@define("kc.bounded")
def bounded(e: Emitter, op: Operands) -> None:
    e.set_w(op.wrd, _steps(e, f"bounded({op.eta})"))
