#!/usr/bin/env python3
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Rewrite rtl/otbn_insn_pkg.sv, the RTL's view of the instruction table."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from otbn_tools.insn import Insn
from otbn_tools.isa import Isa, SpecialReg, load_isa
from otbn_tools.operand import Operand

PACKAGE = Path(__file__).parent.parent / "rtl" / "otbn_insn_pkg.sv"

_HEADER = """\
// Copyright The otbn-pqc Authors.
// SPDX-License-Identifier: Apache-2.0
//
// Generated from the instruction table by gen_insn_pkg.py. Do not edit.

package otbn_insn_pkg;
"""

_Uses = dict[str, list[tuple[Insn, Operand]]]


def _camel(name: str) -> str:
    return "".join(part.capitalize() for part in name.replace("_", ".").split("."))


def _name(insn: Insn) -> str:
    return "Insn" + _camel(insn.mnemonic)


def _wrapped(items: Iterable[str], indent: int, end: str = "") -> list[str]:
    margin = " " * indent
    return textwrap.wrap(
        ", ".join(items) + end, 100, initial_indent=margin, subsequent_indent=margin
    )


def _value_width(operand: Operand) -> int:
    if operand.signed:
        return 32
    return max(operand.field_values()).bit_length()


def _value(operand: Operand, width: int) -> str:
    """The expression for an operand's value in `word`."""
    pieces = [
        f"word[{bit + length - 1}:{bit}]" if length > 1 else f"word[{bit}]"
        for _, bit, length in reversed(operand.runs)
    ]
    if operand.shift:
        pieces.append(f"{operand.shift}'b0")
    text = pieces[0] if len(pieces) == 1 else "{" + ", ".join(pieces) + "}"
    if operand.signed:
        text = f"signed'({text})"
    if len(operand.bits) + operand.shift != width:
        text = f"{width}'({text})"
    return f"{text} + {width}'d{operand.bias}" if operand.bias else text


def _insn_enum(isa: Isa) -> Iterator[str]:
    yield f"  typedef enum logic [{len(isa.insns).bit_length() - 1}:0] {{"
    yield from _wrapped(["InsnIllegal", *map(_name, isa.insns.values())], 4)
    yield "  } insn_e;"


def _special_reg_enum(kind: str, width: int, regs: Iterable[SpecialReg]) -> Iterator[str]:
    yield f"  typedef enum logic [{width - 1}:0] {{"
    yield ",\n".join(
        f"    {_camel(kind)}{_camel(reg.name)} = {width}'h{reg.address:x}" for reg in regs
    )
    yield f"  }} {kind}_e;"


def _bits_struct(name: str, comment: str, bits: Iterable[str]) -> Iterator[str]:
    yield f"  // {comment}"
    yield "  typedef struct packed {"
    yield from (f"    logic {bit};" for bit in bits)
    yield f"  }} {name};"


def _configurations(isa: Isa) -> Iterator[str]:
    for name in isa.configurations:
        bits = [f"{unit.key}: 1'b1" for unit in isa.units_of(name)]
        yield f"  parameter units_t {_camel(name)}Units = '{{"
        yield from _wrapped([*bits, "default: 1'b0"], 4)
        yield "  };"


def _select(kind: str, width: int, regs: Iterable[SpecialReg]) -> Iterator[str]:
    yield f"  // The unit's {kind.upper()} with this number, if the core has one."
    yield (
        f"  function automatic unit_regs_t select_{kind}"
        f"(logic [{width - 1}:0] number, units_t present);"
    )
    yield "    unit_regs_t regs = '0;"
    yield "    logic unused_units = ^present;"
    for reg in regs:
        name = _camel(kind) + _camel(reg.name)
        yield f"    regs.{reg.name} = present.{reg.unit} && number == {name};"
    yield "    return regs;"
    yield "  endfunction"


def _units_of(regs: Iterable[SpecialReg]) -> Iterator[str]:
    yield "  function automatic units_t units_of(unit_regs_t regs);"
    yield "    units_t units = '0;"
    yield from (f"    units.{reg.unit} |= regs.{reg.name};" for reg in regs)
    yield "    return units;"
    yield "  endfunction"


def _unit_parts(isa: Isa, widths: dict[str, int]) -> Iterator[Iterable[str]]:
    csrs, wsrs = ([reg for reg in regs.values() if reg.unit] for regs in (isa.csrs, isa.wsrs))
    yield _bits_struct("units_t", "A bit for each unit that can be attached.", isa.units)
    yield _configurations(isa)
    names = (reg.name for reg in csrs + wsrs)
    yield _bits_struct("unit_regs_t", "A bit for each of their CSRs and WSRs.", names)
    yield [
        f"  parameter int NumUnitWsrs = {len(wsrs)};",
        "  parameter wsr_e UnitWsrs[NumUnitWsrs] = '{",
        *_wrapped(("Wsr" + _camel(reg.name) for reg in wsrs), 4),
        "  };",
    ]
    yield _select("csr", widths["csr"], csrs)
    yield _select("wsr", widths["wsr"], wsrs)
    yield _units_of(csrs + wsrs)


def _decode_insn(isa: Isa) -> Iterator[str]:
    yield "  // An operand outside its legal values makes the word illegal."
    yield "  function automatic insn_e decode_insn(logic [31:0] word, units_t present = '1);"
    yield "    logic unused_units = ^present;"
    yield "    unique casez (word)"
    for insn in isa.insns.values():
        result = f"present.{insn.unit} ? {_name(insn)} : InsnIllegal" if insn.unit else _name(insn)
        yield (
            ",\n".join(
                "      32'b"
                + "".join(str(match >> i & 1) if mask >> i & 1 else "?" for i in range(31, -1, -1))
                for mask, match in insn.patterns
            )
            + f": return {result};"
        )
    yield "      default: return InsnIllegal;"
    yield "    endcase"
    yield "  endfunction"


def _is_late(isa: Isa) -> Iterator[str]:
    yield "  function automatic logic is_late(insn_e insn);"
    yield "    return insn inside {"
    yield from _wrapped((_name(insn) for insn in isa.insns.values() if insn.late), 6)
    yield "    };"
    yield "  endfunction"


def _operands_struct(widths: dict[str, int]) -> Iterator[str]:
    yield "  // Operands by name: immediates as they are written, and enums by index."
    yield "  typedef struct packed {"
    for name, width in widths.items():
        yield f"    logic [{width - 1}:0] {name};" if width > 1 else f"    logic {name};"
    yield "  } operands_t;"


def _decode_operands(uses: _Uses, widths: dict[str, int]) -> Iterator[str]:
    yield "  // An operand that the instruction does not have is meaningless."
    yield "  function automatic operands_t decode_operands(insn_e insn, logic [31:0] word);"
    yield "    operands_t ops;"
    yield "    logic unused_opcode = ^word[6:0];"
    for name, users in uses.items():
        layouts: dict[str, list[str]] = defaultdict(list)
        for insn, operand in users:
            layouts[_value(operand, widths[name])].append(_name(insn))
        usual, *others = sorted(layouts, key=lambda layout: -len(layouts[layout]))
        if not others:
            yield f"    ops.{name} = {usual};"
            continue
        yield "    unique case (insn)"
        for layout in others:
            yield from _wrapped(layouts[layout], 6, ":")
            yield f"        ops.{name} = {layout};"
        yield "      default:"
        yield f"        ops.{name} = {usual};"
        yield "    endcase"
    yield "    return ops;"
    yield "  endfunction"


def render(isa: Isa) -> str:
    """The text of the package."""
    uses: _Uses = defaultdict(list)
    for insn in isa.insns.values():
        for operand in insn.operands:
            uses[operand.name].append((insn, operand))
    widths = {name: max(_value_width(op) for _, op in users) for name, users in uses.items()}
    parts: list[Iterable[str]] = [
        [f"  parameter int KeccakRoundsPerCycle = {isa.keccak_rounds_per_cycle};"],
        _insn_enum(isa),
        _special_reg_enum("csr", widths["csr"], isa.csrs.values()),
        _special_reg_enum("wsr", widths["wsr"], isa.wsrs.values()),
        *_unit_parts(isa, widths),
        _operands_struct(widths),
        _decode_insn(isa),
        _is_late(isa),
        _decode_operands(uses, widths),
    ]
    return "\n".join([_HEADER, *("\n".join(part) + "\n" for part in parts), "endpackage\n"])


if __name__ == "__main__":
    PACKAGE.write_text(render(load_isa()))
