# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What of this project belongs in an OpenTitan tree, and where."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from plain_assembly import plain_assembly

from otbn_tools.elf import read_program

HERE = Path(__file__).absolute().parent
ROOT = HERE.parents[1]
COPYRIGHT = "Copyright The otbn-pqc Authors."


class File(NamedTuple):
    path: Path
    """From the top of the tree."""
    data: bytes
    replaces: bool = False
    """Whether it is meant to take the place of a file of OpenTitan's."""
    executable: bool = False
    gives_way: bool = False
    """Whether it is left out where OpenTitan has a file of its own."""


# Our version of what OpenTitan has. Its BUILD files and generated files stay.
_BLOCK = (
    "hw/ip/otbn/data/otbn.hjson",
    "hw/ip/otbn/lint/otbn.*",
    "hw/ip/otbn/otbn*.core",
    "hw/ip/otbn/rtl/**/*.sv*",
    "sw/device/lib/dif/dif_otbn.[ch]",
)
_LIBRARIES = ("sw/device/lib/otbn/*.[ch]", "sw/device/lib/pqc/*.[ch]")
_OTCRYPTO = Path("sw/device/lib/pqc/otcrypto")
_APPLICATIONS = Path("sw/otbn/pqc")

_TOOLS = Path("hw/ip/otbn/util/otbn_tools")
_SIMULATOR = Path("hw/ip/otbn/dv/otbnsim/otbnsim")
_SCRIPTS = (
    "hw/ip/otbn/dv/otbnsim/standalone.py",
    "hw/ip/otbn/util/check_*.py",
    "hw/ip/otbn/util/get_instruction_count_range.py",
    "hw/ip/otbn/util/otbn_as.py",
    "hw/ip/otbn/util/otbn_ld.py",
    "hw/ip/otbn/util/otbn_objdump.py",
    "hw/ip/otbn/util/otbn_sim_test.py",
)


def _copies(*patterns: str, replaces: bool = False) -> Iterator[File]:
    for pattern in patterns:
        sources = sorted(ROOT.glob(pattern))
        if not sources:
            raise FileNotFoundError(f"this project has no {pattern}")
        for source in sources:
            data = source.read_bytes()
            yield File(source.relative_to(ROOT), data, replaces, data.startswith(b"#!"))


def _package(folder: Path, name: str) -> File:
    return File(folder / "BUILD", (HERE / "packages" / f"{name}.BUILD").read_bytes())


def _applications() -> Iterator[File]:
    yield _package(_APPLICATIONS, "applications")
    for variable, paths in os.environ.items():
        if variable.startswith("OTBN_APPLICATION_"):
            (elf,) = (Path(path) for path in paths.split(":") if path.endswith(".elf"))
            lines = [
                f"/* {COPYRIGHT} */",
                "/* SPDX-License-Identifier: Apache-2.0 */",
                f"\n/* Made from otbn-pqc's application {elf.stem}. Edit it there. */\n",
                *plain_assembly(read_program(elf)),
            ]
            yield File(_APPLICATIONS / f"{elf.stem}.s", "\n".join([*lines, ""]).encode())


def block_and_firmware() -> Iterator[File]:
    yield from _copies(*_BLOCK, replaces=True)
    yield from _copies(*_LIBRARIES)
    yield _package(Path("sw/device/lib/otbn"), "otbn")
    yield _package(Path("sw/device/lib/pqc"), "pqc")
    yield from _applications()
    yield from _copies(f"{_OTCRYPTO}/*.[ch]")
    yield _package(_OTCRYPTO, "otcrypto")
    # Only later versions of OpenTitan have ML-KEM.
    for header in _copies("sw/device/lib/crypto/include/mlkem.h"):
        yield header._replace(gives_way=True)


def tools() -> Iterator[File]:
    yield from _copies(*_SCRIPTS, replaces=True)
    yield from _copies(f"{_TOOLS}/**/*.py", f"{_SIMULATOR}/**/*.py")
    yield from _copies(f"{_SIMULATOR}/*.c", f"{_SIMULATOR.parent}/build_kernels.py")
    # Our instruction table goes inside the package, as OpenTitan's benches go on reading theirs.
    for file in _copies("hw/ip/otbn/data/*.yml", "hw/ip/otbn/data/otbn.ld"):
        yield file._replace(path=_TOOLS / "data" / file.path.name)
    yield _package(_TOOLS, "otbn_tools")
    yield _package(_SIMULATOR, "otbnsim")
