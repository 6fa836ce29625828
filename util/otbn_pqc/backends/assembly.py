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

_CHECKSUM_SIZE = hashlib.sha256().digest_size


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


def _checksum(elf: Path, image: bytes) -> bytes:
    """Return the checksum that follows an image in the cache. It covers the file's name too."""
    return hashlib.sha256(elf.name.encode() + image).digest()


def _is_intact(elf: Path) -> bool:
    try:
        stored = elf.read_bytes()
    except OSError:
        return False
    return stored[-_CHECKSUM_SIZE:] == _checksum(elf, stored[:-_CHECKSUM_SIZE])


def _assemble(source: Path, elf: Path) -> None:
    from otbn_tools.build import build_elf  # Slow to load, and seldom needed.

    try:
        elf.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=elf.parent) as scratch:
            fresh = Path(scratch) / elf.name
            build_elf([source], fresh, includes=[SOURCES])
            image = fresh.read_bytes()
            fresh.write_bytes(image + _checksum(elf, image))
            fresh.replace(elf)
    except ToolError as error:
        raise BackendError(f"cannot assemble {source.name}: {error}") from None
    except OSError as error:
        raise BackendError(
            f"{elf}: {error.strerror}; XDG_CACHE_HOME can name another place for the cache"
        ) from None


def application_elf(application: Application) -> Path:
    """Return an application's ELF file, which RISC-V binutils make if it is absent or damaged."""
    source = SOURCES / application.value
    folder = platformdirs.user_cache_path("otbn-pqc")
    elf = folder / f"{source.stem}-{_fingerprint()}.elf"
    if not _is_intact(elf):
        _assemble(source, elf)
    return elf
