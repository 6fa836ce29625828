# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The applications as ELF files, assembled on first use and kept in the user's cache."""

import functools
import hashlib
import tempfile
from pathlib import Path

import platformdirs

import otbn_tools
from otbn_pqc.abi import SOURCES, Application
from otbn_pqc.errors import BackendError
from otbn_tools.errors import ToolError
from otbn_tools.isa import DATA_DIR


@functools.cache
def _fingerprint() -> str:
    """Return a hash of everything that decides an application's image."""
    inputs = {
        SOURCES: (".s", ".inc"),
        Path(otbn_tools.__file__).parent: (".py",),
        DATA_DIR: (".yml", ".ld"),
    }
    # The folder is in there because the line table names files by their whole path.
    digest = hashlib.sha256(bytes(SOURCES))
    for folder, suffixes in inputs.items():
        for path in sorted(folder.rglob("*")):
            if path.suffix in suffixes:
                digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:32]


def _assemble(source: Path, elf: Path) -> None:
    from otbn_tools.build import build_elf  # Slow to load, and seldom needed.

    try:
        elf.parent.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(dir=elf.parent)
    except OSError as error:
        raise BackendError(
            f"{elf.parent}: {error.strerror}; XDG_CACHE_HOME can name another place for the cache"
        ) from None
    with scratch:
        fresh = Path(scratch.name) / elf.name
        try:
            build_elf([source], fresh, includes=[SOURCES])
        except ToolError as error:
            raise BackendError(f"cannot assemble {source.name}: {error}") from None
        fresh.replace(elf)


def application_elf(application: Application) -> Path:
    """Return an application's ELF file. Assembling it takes RISC-V binutils."""
    source = SOURCES / application.value
    folder = platformdirs.user_cache_path("otbn-pqc")
    elf = folder / f"{source.stem}-{_fingerprint()}.elf"
    if not elf.is_file():
        _assemble(source, elf)
    return elf
