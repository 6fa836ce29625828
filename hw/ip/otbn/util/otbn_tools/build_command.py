# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The command otbn_build.py: from sources to an ELF and an object that firmware can embed."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from otbn_tools.assembler.driver import Options, translate, write_object
from otbn_tools.binutils import check_tool
from otbn_tools.command import check_outputs, run_command
from otbn_tools.elf import read_program
from otbn_tools.embed import write_embed_object
from otbn_tools.errors import ToolError
from otbn_tools.linker import link
from otbn_tools.stale import removed_on_failure


def _parse_args() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="otbn_build.py",
        description="Assemble each file, link them, and wrap the program for the host's firmware.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE")
    add("-o", "--out-dir", type=Path, default=Path(), help="where the results go (default: .)")
    add("-n", "--app-name", help="the application's name (default: the first file's stem)")
    add("-a", "--archive", action="store_true", help="also write libAPP.rv32embed.a")
    add("-T", "--script", help="a linker script in place of OTBN's")
    add("-x", "--no-assembler", action="store_true", help="the files are objects already")
    add("-v", "--verbose", action="store_true", help="name each file as it is written")
    add("-I", dest="includes", action="append", default=[], metavar="DIR", help="for .include")
    add("--defsym", action="append", default=[], metavar="NAME=VALUE", help="define a constant")
    return parser.parse_args()


def _object_names(sources: Sequence[Path]) -> list[str]:
    stems: dict[str, Path] = {}
    for file in sources:
        if file.stem in stems:
            raise ToolError(f"{stems[file.stem]} and {file} would both become {file.stem}.o")
        stems[file.stem] = file
    return [f"{stem}.o" for stem in stems]


def _main() -> int:
    args = _parse_args()
    app = args.app_name or args.files[0].stem
    sources: list[Path] = [] if args.no_assembler else args.files
    objects = [args.out_dir / name for name in _object_names(sources)]
    elf, embed, archive = (
        args.out_dir / name
        for name in (f"{app}.elf", f"{app}.rv32embed.o", f"lib{app}.rv32embed.a")
    )
    outputs = [*objects, elf, embed, *([archive] if args.archive else [])]
    options = Options(args.includes, args.defsym)

    def announced(path: Path) -> Path:
        if args.verbose:
            print(f"writing {path}", file=sys.stderr)
        return path.absolute()

    # Nothing is written until every file that the sources include is known.
    check_outputs(outputs, [*args.files, *([args.script] if args.script else [])])
    with removed_on_failure(*outputs):
        units = [translate([str(file)], options) for file in sources]
    check_outputs(outputs, [file for unit in units for file in unit.inputs])
    args.out_dir.mkdir(parents=True, exist_ok=True)
    with removed_on_failure(*outputs):
        for unit, path in zip(units, objects, strict=True):
            for warning in write_object(unit, announced(path), options):
                print(warning, file=sys.stderr)
        flags = ["--gc-sections", "--gc-keep-exported", "-o", str(announced(elf))]
        flags += [f"--script={args.script}"] if args.script else []
        warnings = link([*flags, *(path.absolute() for path in objects or args.files)])
        print(warnings, end="", file=sys.stderr)
        write_embed_object(read_program(elf), app, announced(embed))
        if args.archive:
            archive.unlink(missing_ok=True)
            check_tool("ar", ["rcsD", announced(archive), embed.absolute()])
    return 0


def main() -> int:
    """The command otbn_build.py."""
    return run_command(_main)
