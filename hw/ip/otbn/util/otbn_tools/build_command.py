# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The command otbn_build.py: from sources to an ELF and an object that firmware can embed."""

import argparse
import sys
from pathlib import Path

from otbn_tools.assembler.driver import Options, assemble
from otbn_tools.binutils import check_tool
from otbn_tools.command import run_command
from otbn_tools.elf import read_program
from otbn_tools.embed import write_embed_object
from otbn_tools.errors import ToolError
from otbn_tools.linker import link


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


def _main() -> int:
    args = _parse_args()
    app = args.app_name or args.files[0].stem
    args.out_dir.mkdir(parents=True, exist_ok=True)

    def output(name: str) -> Path:
        path: Path = args.out_dir / name
        if args.verbose:
            print(f"writing {path}", file=sys.stderr)
        return path.absolute()

    objects = [file.absolute() for file in args.files] if args.no_assembler else []
    if not args.no_assembler:
        stems: dict[str, Path] = {}
        for file in args.files:
            if file.stem in stems:
                raise ToolError(f"{stems[file.stem]} and {file} would both become {file.stem}.o")
            stems[file.stem] = file
        for stem, file in stems.items():
            objects.append(output(f"{stem}.o"))
            for warning in assemble([str(file)], objects[-1], Options(args.includes, args.defsym)):
                print(warning, file=sys.stderr)

    elf = output(f"{app}.elf")
    script = [f"--script={args.script}"] if args.script else []
    warnings = link([*script, "--gc-sections", "--gc-keep-exported", "-o", elf, *objects])
    print(warnings, end="", file=sys.stderr)
    embed = output(f"{app}.rv32embed.o")
    write_embed_object(read_program(elf), app, embed)
    if args.archive:
        archive = output(f"lib{app}.rv32embed.a")
        archive.unlink(missing_ok=True)
        check_tool("ar", ["rcsD", archive, embed])
    return 0


def main() -> int:
    """The command otbn_build.py."""
    return run_command(_main)
