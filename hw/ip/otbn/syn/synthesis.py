# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Maps a design to a cell library with Yosys, a part at a time."""

import hashlib
import json
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, NamedTuple

_ABC_SCRIPT = "strash; &get -n; &st; &dch; &nf; &put; topo; buffer -p -N 10; upsize; dnsize"
_ABC_LOAD = 10

# A prim_buf stays a module until its surroundings are mapped, so no check is optimised across it.
ANCHORS = "prim_buf$*"

# The children of the block and of the core are parts, and so are the modules below.
_APART = (
    # ABC relaxes each path of a part to that part's longest, which must not slow these.
    "otbn_pqc_twiddle$*",
    "otbn_pqc_operands$*",
    "otbn_multiplier$*",
    # These have time to spare, and come out smaller if ABC cannot merge them with what follows.
    "otbn_lane_adder$*",
    "otbn_multiples$*.u_pqc.*",
    # These are large, and the same in several places or configurations, so they are mapped once.
    "otbn_pqc_word$*",
    "otbn_pqc_keccak$*",
    "otbn_masked_adder$*",
    "otbn_mk_share$*",
)

# The memories are macros, so they are not mapped.
MEMORIES = "prim_ram_1p$*"

# Processes are lowered by hand to leave out proc_rmdead, which is slow on the instruction decoder.
_ELABORATE = """\
read_slang --no-proc --keep-hierarchy --threads 1 --single-unit --libraries-inherit-macros \
  -D SYNTHESIS --ignore-initial --top {top} {parameters} -F sources.f
proc_clean; proc_prune; proc_init; proc_mux; proc_clean; opt_expr -keepdc
setattr -mod -set keep_hierarchy 1 {top}/c:* %M {core}$*/c:* %M {apart}
flatten
hierarchy -top {top}
setattr -unset src
setattr -mod -unset src
delete t:$scopeinfo
write_rtlil design.il
"""

_MAP = """\
read_rtlil design.il
synth -top {module} -flatten -noabc -nofsm -noshare
select -assert-none t:$_DLATCH* t:$_SR_*
{gating}
dfflibmap -liberty ../cells.lib
abc -liberty ../cells.lib -constr ../abc.constr -script ../abc.script
setattr -mod -unset keep_hierarchy {anchors}
flatten -noscopeinfo
hierarchy -top {module}
opt_clean
write_json netlist.json
opt_clean -purge
splitnets
tee -q -o stat.json stat -json -liberty ../cells.lib
write_verilog -noattr -noexpr -nohex -nodec -simple-lhs netlist.v
"""

# The library has no such cell, so it is counted apart.
CLOCK_GATE = "CLOCK_GATE"
_GATING = f"clockgate -pos {CLOCK_GATE} EN:CLK:GCLK -min_net_size 32"


class FlowError(Exception):
    """A step of the flow failed, or its result breaks a rule."""


@dataclass(frozen=True)
class Library:
    liberty: Path
    nand: str  # the cell whose area is one gate equivalent
    driver: str  # the cell that drives each module's inputs

    def area_of(self, cell: str) -> float:
        text = self.liberty.read_text(errors="replace")
        pattern = rf'\bcell\s*\(\s*"?{re.escape(cell)}"?\s*\).*?\barea\s*:\s*"?([0-9.]+)'
        if not (found := re.search(pattern, text, re.DOTALL)):
            raise FlowError(f"{self.liberty} has no cell {cell}")
        return float(found[1])


class Design(NamedTuple):
    """An elaborated design. Parts that are alike are one module."""

    instances: dict[str, str]  # by its path, with slashes, the module of each part
    rtlil: dict[str, str]  # each module, with the parts inside it as boxes

    def largest_first(self) -> list[str]:
        """The modules, in the order that leaves no job of a pool alone with a large one."""
        return sorted(self.rtlil, key=lambda name: -len(self.rtlil[name]))


class Part(NamedTuple):
    """One mapped module."""

    module: str
    folder: Path

    @property
    def verilog(self) -> Path:
        return self.folder / "netlist.v"

    def statistics(self) -> Any:
        return json.loads((self.folder / "stat.json").read_text())["modules"]["\\" + self.module]

    def area(self) -> float:
        return float(self.statistics().get("area", 0))

    def netlist(self) -> Any:
        return json.loads((self.folder / "netlist.json").read_text())["modules"][self.module]


def yosys(script: str, folder: Path) -> None:
    (folder / "script.ys").write_text(script)
    command = ["yosys", "-q", "-l", "yosys.log", "script.ys"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        raise FlowError(f"Yosys failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")


def yosys_once(script: str, folder: Path, inputs: Mapping[str, str]) -> None:
    """Writes the named files to the folder and runs there, unless a run has finished there."""
    if not (finished := folder / "finished").exists():
        folder.mkdir(exist_ok=True)
        for name, text in inputs.items():
            (folder / name).write_text(text)
        yosys(script, folder)
        finished.touch()


def _file_list(sources: list[str]) -> str:
    return "\n".join(json.dumps(word) for word in sources)


def write_file_list(sources: list[str], folder: Path) -> None:
    (folder / "sources.f").write_text(_file_list(sources))


def _contents(word: str) -> bytes:
    """What a word of a file list stands for, wherever its files lie."""
    if word.startswith("-"):
        return word.encode()
    path = Path(word.removeprefix("+incdir+"))
    files = sorted(filter(Path.is_file, path.iterdir())) if path.is_dir() else [path]
    return b"".join(file.name.encode() + file.read_bytes() for file in files)


def modules_of(rtlil: str) -> dict[str, str]:
    """The text of each module, with its attributes."""
    found = re.finditer(r"^(?:attribute .*\n)*module \\(\S+)\n(?:.*\n)*?end\n", rtlil, re.MULTILINE)
    return {match[1]: match[0] for match in found}


def _instances(text: str) -> dict[str, str]:
    """The module of each instance."""
    return {name: module for module, name in re.findall(r"^  cell \\(\S+) \\(\S+)$", text, re.M)}


def _black_box(text: str) -> str:
    lines = re.findall(r"^(?:module .*|  wire .*\b(?:input|output) .*)$", text, re.MULTILINE)
    return "\n".join(["attribute \\blackbox 1", *lines, "end\n"])


def _renumbered(rtlil: str) -> str:
    """The same design, with generated names that do not depend on the modules read before it."""
    numbers: dict[str, int] = {}
    return re.sub(r"\$\d+", lambda name: f"${numbers.setdefault(name[0], len(numbers))}", rtlil)


def _split(modules: dict[str, str], top: str) -> Design:
    """Slang makes a module for each instance. Here each is named after its contents instead."""
    design = Design({}, {})
    own_text: dict[str, str] = {}

    def visit(module: str, path: str) -> str:
        text, inside = modules[module], {}
        for instance, child in _instances(text).items():
            name = visit(child, f"{path}/{instance}")
            text = text.replace(f"cell \\{child} ", f"cell \\{name} ")
            inside[name] = own_text[name] if fnmatch(name, ANCHORS) else _black_box(own_text[name])
        kind = module.partition("$")[0]
        text = _renumbered(text.replace(f"module \\{module}\n", f"module \\{kind}\n"))
        name = kind if module == top else f"{kind}$x{hashlib.sha256(text.encode()).hexdigest()[:8]}"
        own_text[name] = text.replace(f"module \\{kind}\n", f"module \\{name}\n")
        if not fnmatch(name, ANCHORS):
            design.instances[path] = name
            design.rtlil[name] = "".join([own_text[name], *inside.values()])
        return name

    visit(top, top)
    return design


class Synthesis:
    """What was elaborated or mapped in `folder` before, and has not changed, is reused."""

    def __init__(self, library: Library, folder: Path) -> None:
        self._folder = folder
        settings = {
            "cells.lib": library.liberty.read_bytes(),
            "abc.script": _ABC_SCRIPT.replace("; ", "\n").encode() + b"\n",
            "abc.constr": f"set_driving_cell {library.driver}\nset_load {_ABC_LOAD}\n".encode(),
        }
        for name, content in settings.items():
            (folder / name).write_bytes(content)
        self._settings = b"".join(settings.values())

    def elaborate(
        self, sources: list[str], top: str, core: str, parameters: Mapping[str, int]
    ) -> Design:
        flags = " ".join(f"-G {name}={value}" for name, value in parameters.items())
        apart = " ".join([ANCHORS, MEMORIES, *_APART])
        script = _ELABORATE.format(top=top, core=core, parameters=flags, apart=apart)
        digest = hashlib.sha256(script.encode() + b"".join(map(_contents, sources))).hexdigest()
        folder = self._folder / f"elaborated-{digest[:12]}"
        yosys_once(script, folder, {"sources.f": _file_list(sources)})
        return _split(modules_of((folder / "design.il").read_text()), top)

    def map(self, module: str, rtlil: str, clock_gates: bool = False) -> Part:
        gating = _GATING if clock_gates else ""
        script = _MAP.format(module=module, anchors=ANCHORS, gating=gating)
        digest = hashlib.sha256(self._settings + script.encode() + rtlil.encode()).hexdigest()
        part = Part(module, self._folder / f"{module.partition('$')[0]}-{digest[:12]}")
        yosys_once(script, part.folder, {"design.il": rtlil})
        return part
