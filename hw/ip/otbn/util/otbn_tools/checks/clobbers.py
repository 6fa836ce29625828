# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Check that each routine's header comment lists every register that the routine changes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from otbn_tools.assembler.registers import REGISTERS
from otbn_tools.checks.code import Code, Kind
from otbn_tools.checks.dataflow import NODES
from otbn_tools.checks.findings import Findings, run_check
from otbn_tools.checks.start import Start
from otbn_tools.checks.state import SLOT
from otbn_tools.checks.walker import Exit, Walker
from otbn_tools.elf import Symbol
from otbn_tools.errors import ToolError
from otbn_tools.isa import load_isa
from otbn_tools.textfile import read_text

# A comment at the left margin, or a label there.
_LANDMARK = re.compile(r"^(/\*.*?\*/|\.macro\b)|^([A-Za-z_][\w$.]*):", re.MULTILINE | re.DOTALL)
_LIST = re.compile(r"clobbered[ a-z]*:(.*?)(?=\n\n|\n *(?:clobbered|@)|\Z)", re.S | re.I)
_OUTPUT = re.compile(r"@param\[(?:in, ?)?out\]([^:\n]*):")

# The core's registers, and the extension's. A caller expects nothing to last in the other units.
_STATE = [
    *NODES[2 : NODES.index("dmem")],
    *(n for unit in load_isa().units.values() if unit.configuration != "stock" for n in unit.data),
]
_STATE.remove("sec-results")  # a routine fetches all that it starts
_BY_VALUE = {value % (1 << 32): name for name, value in REGISTERS.items()}


class _Header(NamedTuple):
    file: str
    line: int
    text: str
    routines: list[str]


def _headers(file: str, called: set[str]) -> list[_Header]:
    """Each `/** */` with the label after it, and the called labels up to the next comment."""
    source = read_text(file)
    headers: list[_Header] = []
    header = None
    for landmark in _LANDMARK.finditer(source):
        if landmark[1] and landmark[1].startswith("/**"):
            line = source.count("\n", 0, landmark.start()) + 1
            header = _Header(file, line, re.sub(r"(?m)^ *\*+/? *", "", landmark[1][3:-2]), [])
            headers.append(header)
        elif landmark[1]:
            header = None
        elif header and (not header.routines or landmark[2] in called):
            header.routines.append(landmark[2])
    return headers


def _routine(code: Code, name: str, file: str) -> Symbol | None:
    """A file's label, if it was linked. Another object may have a local one of that name."""
    found = [s for other, s in code.program.all_symbols if other == name and s.in_imem]
    own = [s for s in found if code.lines.get(s.address, ("", 0))[0] == file]
    return next(iter(own or found), None)


def _aliases(code: Code, unit: int) -> dict[str, str]:
    """The register that each name from `.equ` stands for in one object."""
    return {
        name: _BY_VALUE[symbol.address]
        for name, symbol in code.program.all_symbols
        if symbol.is_absolute
        and symbol.address in _BY_VALUE
        and (symbol.is_global or symbol.unit == unit)
    }


def _listed(item: str, aliases: dict[str, str]) -> list[str] | None:
    """The nodes that an item such as `x5 to x7`, `FG0` or an alias names, if it is understood."""

    def node(name: str) -> str:
        name = name.replace("the masked state", "MK.STATE")
        return aliases.get(name) or name.lower().removeprefix("the ").replace(".", "-")

    first, _, last = " ".join(item.split()).partition(" to ")
    first, last = node(first), node(last or first)
    if first in ("fg0", "fg1") and last == first:
        return [flag for flag in _STATE if flag.startswith(first)]
    if first in _STATE and last in _STATE and first[0] == last[0]:
        return _STATE[_STATE.index(first) : _STATE.index(last) + 1] or None
    return [] if first == "none" else None


def _spell(nodes: Sequence[str]) -> str:
    """Nodes as a header lists them."""
    runs: list[list[str]] = []
    for node in nodes:
        if runs and node in REGISTERS and runs[-1][-1] == f"{node[0]}{int(node[1:]) - 1}":
            runs[-1][1:] = [node]
        else:
            runs.append([node])
    names = (" to ".join(run) if run[0] in REGISTERS else run[0].upper() for run in runs)
    text = ", ".join(names).replace("-", ".")
    return text.replace("SPONGE", "the sponge").replace("MK.STATE", "the masked state")


def _check_header(code: Code, walker: Walker, header: _Header, findings: Findings) -> bool:
    """Add a header's findings. Returns whether it covers a routine that returns."""
    symbols = [s for name in header.routines if (s := _routine(code, name, header.file))]
    exits = (each for symbol in symbols for each in walker.walk(symbol.address, Start()))
    states = [state for way, state in exits if way == Exit.RETURN]
    if not states:
        return False
    changed = {node for node in _STATE if any(state.secrets[SLOT[node]] for state in states)}
    aliases = _aliases(code, symbols[0].unit)
    subject = f"{header.file}:{header.line}: {header.routines[0]}"
    allowed: set[str] = set()
    for item in ",".join(_OUTPUT.findall(header.text)).split(","):
        allowed.update(_listed(item, aliases) or ())
    for item in filter(None, map(str.strip, ",".join(_LIST.findall(header.text)).split(","))):
        nodes = _listed(item, aliases)
        allowed.update(nodes or ())
        if nodes is None:
            findings.errors.append(f"{subject} lists {item}, which is no register or range")
        elif kept := [node for node in nodes if node not in changed and node[:2] != "fg"]:
            findings.warnings.append(f"{subject} does not change {_spell(kept)}")
    if unlisted := [node for node in _STATE if node in changed - allowed]:
        findings.errors.append(f"{subject} also changes {_spell(unlisted)}")
    return True


def check_clobbers(code: Code) -> Findings:
    """Check the headers in the program's source files. Paths that end the run do not count."""
    targets = {code.target(pc) for pc in code.insns if code.kind(pc) == Kind.CALL}
    called = {name for name, s in code.program.all_symbols if s.in_imem and s.address in targets}
    files = sorted({file for file, _ in code.lines.values()})
    if not files:
        raise ToolError(f"{code.program.path}: no line numbers lead to its source files")
    findings = Findings()
    walker = Walker(code, stain=1)
    headers = [header for file in files for header in _headers(file, called)]
    checked = [_check_header(code, walker, header, findings) for header in headers]
    findings.errors += walker.dead_ends()
    if not any(checked):
        findings.warnings.append("no routine has a header, so nothing was checked")
    return findings


def main() -> int:
    """The command check_clobbers.py."""
    return run_check(__doc__, "check_clobbers: ", check_clobbers)
