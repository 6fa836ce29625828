# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""What the flow's commands share: their options, their tools, and the mapped block."""

import argparse
import contextlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from gates.circuit import Circuit, flatten
from synthesis import MEMORIES, Design, FlowError, Library, Part, Synthesis
from tqdm import tqdm

BLOCK, CORE = "otbn", "otbn_core"
CONFIGURATIONS = {"stock": {"PqcEn": 0}, "extended": {"PqcEn": 1}, "masked": {"MaskedEn": 1}}

_OSU018 = "usr/share/qflow/tech/osu018/osu018_stdcells.lib"


class MappedBlock(NamedTuple):
    design: Design
    parts: dict[str, Part]  # by module
    macros: dict[str, str]  # the RTLIL of each memory

    def circuit(self) -> Circuit:
        return flatten({name: part.netlist() for name, part in self.parts.items()}, BLOCK)


def parser(program: str, description: str | None) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(prog=program, description=description)
    add = options.add_argument
    add("--core", choices=CONFIGURATIONS, help="only this configuration")
    add("--keep", type=Path, metavar="DIR", help="keep netlists and logs there, and reuse them")
    add("--jobs", type=int, default=os.cpu_count(), metavar="N", help="parts to work on at once")
    return options


def chosen(args: argparse.Namespace) -> list[str]:
    return [args.core] if args.core else list(CONFIGURATIONS)


@contextlib.contextmanager
def work_folder(program: str, keep: Path | None) -> Iterator[Path]:
    """A failure of the flow inside this ends the program with a message."""
    try:
        with tempfile.TemporaryDirectory() as scratch:
            folder = (keep or Path(scratch)).absolute()
            folder.mkdir(parents=True, exist_ok=True)
            yield folder
    except (FlowError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{program}: {error}")


def sources() -> list[str]:
    """The words of the block's list of sources, with each path made absolute."""
    listing = Path(os.environ["OTBN_SOURCES"])
    root = listing.parents[3]
    return [
        word
        if word.startswith("-")
        else f"+incdir+{root / word.removeprefix('+incdir+')}"
        if word.startswith("+incdir+")
        else str(root / word)
        for word in listing.read_text().split()
    ]


def installed(*words: str) -> Path:
    """The folder that `./bazel.sh WORDS` prints, once it has installed those tools."""
    command = [sys.executable, os.environ["OTBN_INSTALLER"], *words]
    return Path(subprocess.check_output(command, text=True).strip())


def debian_tools() -> Path:
    return installed("debian", "opensta", "qflow-tech-osu018")


def osu018() -> Library:
    return Library(debian_tools() / _OSU018, "NAND2X1", "BUFX2")


def map_block(synthesis: Synthesis, variant: str, jobs: int) -> MappedBlock:
    design = synthesis.elaborate(sources(), BLOCK, CORE, CONFIGURATIONS[variant])
    macros = {name: text for name, text in design.rtlil.items() if fnmatch(name, MEMORIES)}
    logic = [name for name in design.largest_first() if name not in macros]
    with ThreadPoolExecutor(jobs) as pool:
        mapped = pool.map(lambda name: synthesis.map(name, design.rtlil[name]), logic)
        parts = dict(zip(logic, tqdm(mapped, variant, len(logic), disable=None), strict=True))
    return MappedBlock(design, parts, macros)
