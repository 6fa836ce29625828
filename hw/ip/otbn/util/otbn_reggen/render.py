# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Writes a block's registers in each language. Every function yields the lines of one file."""

import re
import textwrap
from collections.abc import Iterator

from otbn_reggen.block import WORD_BYTES, Block, Register

_NOTICE = (
    "Copyright The otbn-pqc Authors.",
    "SPDX-License-Identifier: Apache-2.0",
    "",
    "Generated from otbn.hjson by gen_registers.py. Do not edit.",
)


def _notice(comment: str) -> Iterator[str]:
    return (f"{comment} {line}".rstrip() for line in _NOTICE)


def _camel(name: str) -> str:
    return name.title().replace("_", "")


def _upper_snake(camel: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", camel).upper()


def _sv_enum(name: str, width: int, members: dict[str, int]) -> Iterator[str]:
    yield ""
    yield f"  typedef enum logic [{width - 1}:0] {{"
    yield ",\n".join(f"    {member} = {width}'h{value:x}" for member, value in members.items())
    yield f"  }} {name};"


def _sv_struct(register: Register) -> Iterator[str]:
    yield ""
    yield "  typedef struct packed {"
    top = 32
    for field in reversed(register.fields):
        if top > field.msb + 1:
            yield f"    logic [{top - field.msb - 2}:0] reserved_{field.msb + 1};"
        yield f"    {f'{field.name}_e' if field.values else 'logic'} {field.name};"
        top = field.lsb
    yield f"  }} {register.name.lower()}_t;"


def reg_package(block: Block) -> Iterator[str]:
    """The part of regtool's package that the RTL uses. In OpenTitan, regtool's replaces it."""
    prefix = block.name.upper()
    end = max(window.offset + window.size for window in block.windows)
    address_bits = (end - 1).bit_length()
    yield from _notice("//")
    yield f"\npackage {block.name}_reg_pkg;\n"
    yield f"  parameter int BlockAw = {address_bits};"
    yield f"  parameter int NumRegs = {len(block.registers)};"
    yield f"  parameter int NumAlerts = {len(block.alerts)};"
    for param in block.params:
        yield f"  parameter int {param.name} = {param.value};"
    for window in block.windows:
        stem = f"{prefix}_{window.name}"
        yield f"  parameter logic [BlockAw-1:0] {stem}_OFFSET = {address_bits}'h{window.offset:x};"
        yield f"  parameter int unsigned {stem}_SIZE = 'h{window.size:x};"
    yield "\nendpackage"


def host_package(block: Block) -> Iterator[str]:
    """The types and constants that regtool does not write."""
    yield from _notice("//")
    yield f"\npackage {block.name}_host_pkg;\n"
    for alert in block.alerts:
        yield f"  parameter int Alert{_camel(alert.name)} = {alert.lsb};"
    yield "\n  // For each register, the byte lanes that a write must cover."
    count = len(block.registers)
    masks = "_".join(f"{register.byte_mask:x}" for register in reversed(block.registers))
    yield f"  parameter logic [{count - 1}:0][3:0] RegByteMask = {4 * count}'h{masks};"
    indices = {f"Reg{_camel(r.name)}": r.offset // WORD_BYTES for r in block.registers}
    yield from _sv_enum("reg_e", max(indices.values()).bit_length(), indices)
    for register in block.registers:
        for field in register.fields:
            if field.values:
                members = {_camel(f"{field.name}_{v.name}"): v.value for v in field.values}
                yield from _sv_enum(f"{field.name}_e", field.width, members)
        if register.flags:
            yield from _sv_struct(register)
    yield "\nendpackage"


def c_header(block: Block) -> Iterator[str]:
    prefix = block.name.upper()
    yield from _notice("//")
    yield f"\n#ifndef {prefix}_REGS_H_\n#define {prefix}_REGS_H_\n"
    yield f"#define {prefix}_PARAM_NUM_ALERTS {len(block.alerts)}"
    yield f"#define {prefix}_PARAM_REG_WIDTH 32"
    for param in block.params:
        yield f"#define {prefix}_PARAM_{_upper_snake(param.name)} {param.value}"
    for register in block.registers:
        stem = f"#define {prefix}_{register.name}"
        yield f"\n{stem}_REG_OFFSET {register.offset:#x}"
        yield f"{stem}_REG_RESVAL {register.reset:#x}u"
        for field in register.fields:
            name = f"{stem}_{field.name.upper()}"
            if field.width == 1:
                yield f"{name}_BIT {field.lsb}"
            else:
                yield f"{name}_MASK {(1 << field.width) - 1:#x}u"
                yield f"{name}_OFFSET {field.lsb}"
            for value in field.values:
                yield f"{name}_VALUE_{value.name} {value.value:#x}"
    for window in block.windows:
        stem = f"#define {prefix}_{window.name}"
        yield f"\n{stem}_REG_OFFSET {window.offset:#x}"
        yield f"{stem}_SIZE_WORDS {window.size // WORD_BYTES}"
        yield f"{stem}_SIZE_BYTES {window.size}"
    yield f"\n#endif  // {prefix}_REGS_H_"


def python(block: Block) -> Iterator[str]:
    yield from _notice("#")
    yield '"""The host\'s registers: offsets, commands, states and error bits."""\n'
    yield "from enum import IntEnum, IntFlag\n"
    for window in block.windows:
        yield f"{window.name}_WINDOW_BYTES = {window.size}"
    for param in block.params:
        yield f"{_upper_snake(param.name)} = {param.value}"
    yield "\n\nclass Reg(IntEnum):"
    for name, offset in [(r.name, r.offset) for r in block.registers] + [
        (w.name, w.offset) for w in block.windows
    ]:
        yield f"    {name} = 0x{offset:02X}"
    for register in block.registers:
        if len(register.flags) > 1:
            yield f"\n\nclass {_camel(register.name)}(IntFlag):"
            yield from (f"    {field.name.upper()} = 1 << {field.lsb}" for field in register.flags)
        for field in register.fields:
            if field.values:
                yield f"\n\nclass {_camel(field.name)}(IntEnum):"
                yield from (f"    {value.name} = 0x{value.value:02X}" for value in field.values)


def markdown(block: Block) -> Iterator[str]:
    yield from ("<!--", *_NOTICE, "-->", "", "# Registers", "")
    yield "The host controls the block through these registers. For example, it runs a program by"
    yield "writing it to IMEM and then EXECUTE to CMD. Once INTR_STATE is 1, ERR_BITS says whether"
    yield "the run went well, and DMEM has the results.\n"
    yield "Offsets are from the block's base. Registers answer in every state. A write must cover"
    yield "each byte that holds a field, and a write-only register reads 0. The C names are in"
    yield "`hw/ip/otbn/data/otbn_regs.h`; [block.md](block.md) describes the states.\n"
    yield "| Offset | Name | Access | Reset |\n|---|---|---|---|"
    for r in block.registers:
        yield f"| 0x{r.offset:02X} | [{r.name}](#{r.name.lower()}) | {r.access} | {r.reset:#x} |"
    for w in block.windows:
        yield f"| 0x{w.offset:X} | [{w.name}](#{w.name.lower()}) | rw | |"
    for register in block.registers:
        yield f"\n## {register.name}\n\n{textwrap.fill(register.desc, 100)}\n"
        yield "| Bits | Field | Meaning |\n|---|---|---|"
        for field in register.fields:
            bits = f"{field.msb}:{field.lsb}" if field.width > 1 else field.lsb
            yield f"| {bits} | `{field.name}` | {field.desc} |"
        for field in register.fields:
            if field.values:
                yield "\n| Value | Name | Meaning |\n|---|---|---|"
                yield from (f"| 0x{v.value:02X} | {v.name} | {v.desc} |" for v in field.values)
    for window in block.windows:
        yield f"\n## {window.name}\n"
        yield textwrap.fill(f"{window.size // 1024} KiB. {window.desc}", 100)
    yield "\n## Countermeasures\n"
    yield "Each name is a `SEC_CM:` label in the RTL. See [security.md](security.md).\n"
    yield "| Name | Meaning |\n|---|---|"
    yield from (f"| {name} | {desc} |" for name, desc in block.countermeasures.items())
