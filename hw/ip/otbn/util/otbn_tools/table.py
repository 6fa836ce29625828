# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Turn the entries of the YAML instruction table into `Insn` objects."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from otbn_tools.insn import Access, Flow, Insn
from otbn_tools.operand import GPR_KINDS, WDR_KINDS, Operand, scatter

Yaml = Mapping[str, Any]
Bits = tuple[int, ...]

_WORD = 0xFFFFFFFF


def _bit_list(text: object) -> Bits:
    bits: list[int] = []
    for part in str(text).split(","):
        high, _, low = part.partition("-")
        bits += range(int(high), int(low or high) - 1, -1)
    return tuple(bits)


class Schemes:
    """The encoding schemes, with inheritance resolved."""

    def __init__(self, entries: Yaml) -> None:
        self._fields: dict[str, dict[str, Bits]] = {}
        self._fixed: dict[str, dict[str, str]] = {}
        for name, entry in entries.items():
            fields = self._fields[name] = {}
            fixed = self._fixed[name] = {}
            for reference in entry.get("parents", ()):
                parent, _, settings = reference.rstrip(")").partition("(")
                fields |= self._fields[parent]
                fixed |= self._fixed[parent]
                fixed |= dict(re.findall(r"(\w+)=(\w+)", settings))
            for field, spec in entry.get("fields", {}).items():
                if isinstance(spec, dict):
                    fixed[field] = spec["value"]
                fields[field] = _bit_list(spec["bits"] if isinstance(spec, dict) else spec)

    def lay_out(self, encoding: Yaml, strict: bool) -> tuple[int, int, dict[str, Bits]]:
        """An encoding's mask, match and operand bits. If `strict`, unused bits must be 0."""
        scheme = encoding["scheme"]
        mask = match = used = 0
        places = {}
        for field, content in (self._fixed[scheme] | encoding["mapping"]).items():
            bits = self._fields[scheme][field]
            covered = scatter(-1, bits)
            if covered & used:
                raise ValueError(f"the field {field} overlaps another")
            used |= covered
            if not re.fullmatch("b[01]+", content):
                places[content] = bits
            elif len(content) - 1 != len(bits):
                raise ValueError(f"{content} does not have the width of the field {field}")
            else:
                mask |= covered
                match |= scatter(int(content[1:], 2), bits)
        return mask | (_WORD & ~used if strict else 0), match, places


def _operand(entry: str | Yaml, places: Mapping[str, Bits]) -> Operand:
    spec: Yaml = {"name": entry} if isinstance(entry, str) else entry
    name = spec["name"]
    implied = "simm" if name in ("imm", "offset") else name.rstrip("12")
    kind = spec.get("type", implied)
    bits = places.get(name, ())
    if kind in (*GPR_KINDS, *WDR_KINDS, "csr", "wsr", "tw"):
        return Operand(name, kind, bits, unused=spec.get("unused", False))
    if listed := re.fullmatch(r"(enum|option)\((.*)\)", kind):
        items = tuple(listed[2].split(","))
        sparse = listed[1] == "enum" and len(items) < 1 << len(bits)
        values = tuple(range(len(items))) if sparse else ()
        return Operand(name, listed[1], bits, items=items, values=values)
    if number := re.fullmatch(r"([su])imm\d*(?:<<(\d+))?(?:\+(\d+))?", kind):
        return Operand(
            name,
            "imm",
            bits,
            signed=number[1] == "s",
            shift=int(number[2] or 0),
            bias=int(number[3] or 0),
            pc_rel=spec.get("pc-rel", False),
            values=tuple(spec.get("values", ())),
        )
    raise ValueError(f"the operand {name} has the unknown type {kind}")


def read_flows(rules: Iterable[Yaml]) -> tuple[Flow, ...]:
    """Build a list of `iflow` rules."""
    return tuple(
        Flow(tuple(rule["to"]), tuple(rule["from"]), tuple(rule.get("test", ()))) for rule in rules
    )


def _flows(entry: Yaml, operands: tuple[Operand, ...]) -> tuple[Flow, ...]:
    if "iflow" in entry:
        return read_flows(entry["iflow"])
    targets = tuple(op.name for op in operands if op.kind in ("grd", "wrd", "wrb"))
    sources = tuple(
        op.name for op in operands if op.kind in ("grs", "wrs", "wrb") and not op.unused
    )
    return (Flow(targets, sources, ()),)


def read_insn(entry: Yaml, schemes: Schemes, unit: str | None) -> Insn:
    """Build one instruction. Raises ValueError or KeyError if its entry is inconsistent."""
    encoding = entry.get("encoding")
    mask, match, places = schemes.lay_out(encoding, strict=bool(unit)) if encoding else (0, 0, {})
    operands = tuple(_operand(operand, places) for operand in entry["operands"])
    if encoding and set(places) != {operand.name for operand in operands}:
        raise ValueError("the encoding must place each operand, and nothing else")
    syntax = entry.get("syntax", ", ".join(f"<{operand.name}>" for operand in operands))
    lsu = entry.get("lsu")
    return Insn(
        mnemonic=entry["mnemonic"],
        operands=operands,
        syntaxes=(syntax, entry["alt-syntax"]) if "alt-syntax" in entry else (syntax,),
        glued=entry.get("glued-ops", False),
        synopsis=entry["synopsis"],
        doc=entry["doc"],
        errors=tuple(entry.get("errs", ())),
        unit=unit,
        rv32i=entry.get("rv32i", False),
        mask=mask,
        match=match,
        expansion=tuple(entry.get("literal-pseudo-op", ())),
        cycles=entry.get("cycles", 1),
        late=entry.get("late", False),
        waits_for_late=entry.get("waits-for-late", False),
        sponge=entry.get("sponge", False),
        straight_line=entry.get("straight-line", True),
        constraint=entry.get("constraint"),
        access=Access(lsu["type"], tuple(lsu["target"]), lsu.get("bytes", 0)) if lsu else None,
        flows=_flows(entry, operands),
    )
