# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Writes a module that compares otbn_decoder with the instruction table, for any word.

It compares whether the word is legal, the registers that it reads and writes, its use of DMEM, its
cycles, whether it is late, and the unit's register that it reaches. It is written from the table's
masks, not from otbn_insn_pkg.
"""

from collections.abc import Iterable, Iterator

from otbn_tools.insn import Insn
from otbn_tools.isa import Isa
from otbn_tools.operand import Operand

_MODULE = """\
module decoder_proof import otbn_insn_pkg::*, otbn_ctrl_pkg::*; (
  input logic [31:0] word, output logic bad_o
);
  insn_ctrl_t ctrl;
  otbn_decoder #(.Units({units})) u_decoder (.insn_i(word), .ctrl_o(ctrl));

  function automatic logic [31:0] named(reg_ref_t r);
    return 32'(r.en) << r.addr;
  endfunction

  // x0 may be named or not.
  wire [31:0] gpr_reads = named(ctrl.base.a) | named(ctrl.base.b) | 32'd1;
  wire [31:0] gpr_writes = named(ctrl.base.d) | 32'd1;
  wire [31:0] wdr_reads = named(ctrl.wdr.a) | named(ctrl.wdr.b);
  wire [31:0] wdr_writes = named(ctrl.wdr.d) | (ctrl.wdr.butterfly ? named(ctrl.wdr.b) : 0);
  wire [3:0] cycles = ctrl.length == LengthMontgomery ? 12 : ctrl.length == LengthQuarters ? 4 :
                      ctrl.length == LengthTwo || redirects(ctrl.flow) ? 2 : 1;

  logic legal, agrees;
  always_comb begin
    legal = 0;
    agrees = 1;
{cases}
  end

  wire inert = ctrl.valid && ctrl.illegal && $countones(ctrl) == 2;
  assign bad_o = legal ? ctrl.illegal || !ctrl.valid || !agrees : !inert;
endmodule
"""


def _field(operand: Operand) -> str:
    return "{" + ", ".join(f"word[{bit}]" for bit in operand.bits) + "}"


def _one_of(operand: Operand, values: Iterable[int]) -> str:
    fields = ", ".join(str((value - operand.bias) >> operand.shift) for value in values)
    return f"({_field(operand)} inside {{{fields}}})"


def _legality(isa: Isa, insn: Insn, core: str) -> Iterator[str]:
    units = {None, *(unit.key for unit in isa.units_of(core))}
    yield f"(word & 32'h{insn.mask:x}) == 32'h{insn.match:x}"
    for operand in insn.operands:
        if operand.values:
            yield _one_of(operand, operand.values)
        if regs := {"csr": isa.csrs, "wsr": isa.wsrs}.get(operand.kind):
            yield _one_of(operand, (reg.address for reg in regs.values() if reg.unit in units))
    if insn.constraint == "one-increment":
        yield "!(" + " && ".join(_field(op) for op in insn.operands if op.kind == "option") + ")"
    if insn.constraint == "different-banks":
        yield "(^{" + ", ".join(_field(insn.operand(name)) for name in insn.wdr_writes) + "})"


def _registers(insn: Insn, names: Iterable[str], always: int = 0) -> str:
    bits = [f"32'd1 << {_field(insn.operand(name))}" for name in names]
    return "(" + " | ".join([f"32'd{always}", *bits]) + ")"


def _agreement(insn: Insn) -> Iterator[str]:
    yield f"gpr_reads == {_registers(insn, insn.names_of('grs'), 1)}"
    yield f"wdr_reads == {_registers(insn, insn.wdr_reads)}"
    yield f"wdr_writes == {_registers(insn, insn.wdr_writes)}"
    yield f"cycles == {insn.cycles}"
    yield f"ctrl.wdr.late == {int(insn.late)}"

    kind = insn.access.kind if insn.access else ""
    if written := insn.names_of("grd"):
        yield f"gpr_writes == {_registers(insn, written, 1)}"
    elif kind.startswith("mem") or insn.constraint == "one-increment":
        yield "(gpr_writes & ~gpr_reads) == 0"
    else:
        yield "gpr_writes == 1"

    reads = str(int(kind == "mem-load"))
    # A reload of TW is left out by naming x0.
    if insn.access and insn.access.target == ("grs",) and insn.names_of("wrs", "wrb"):
        reads += f" && {_field(insn.operand('grs'))} != 0"
    yield f"|ctrl.mem.read == ({reads})"
    yield f"|ctrl.mem.write == {int(kind == 'mem-store')}"


def _unit_registers(isa: Isa, insn: Insn) -> Iterator[str]:
    """Only the CSR or WSR that the word names is selected, and then its unit is."""
    named = {op.kind: _field(op) for op in insn.operands if op.kind in ("csr", "wsr")}
    if not named:
        yield "{ctrl.units.read, ctrl.units.write} == 0"
        return
    for kind, regs in (("csr", isa.csrs), ("wsr", isa.wsrs)):
        for reg in regs.values():
            if reg.unit:
                chosen = f"{named[kind]} == {reg.address}" if kind in named else "0"
                used = f"(ctrl.units.read.{reg.name} || ctrl.units.write.{reg.name})"
                yield f"{used} == ({chosen}) && (!{used} || ctrl.units.selected.{reg.unit})"


def render(isa: Isa, core: str) -> str:
    cases = [
        f"    if ({' && '.join(_legality(isa, insn, core))}) begin  // {insn.mnemonic}\n"
        f"      agrees &= !legal && {' && '.join(_agreement(insn))};\n"
        f"      agrees &= {' && '.join(_unit_registers(isa, insn))};\n"
        "      legal = 1;\n"
        "    end"
        for insn in isa.insns_of(core).values()
    ]
    return _MODULE.format(units=f"{core.capitalize()}Units", cases="\n".join(cases))
