# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Copy the block, its firmware and its applications into an OpenTitan checkout."""

import argparse
import itertools
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import contents
from contents import File

from otbn_tools.command import run_command
from otbn_tools.errors import ToolError

BACKUPS = Path(".otbn-pqc-backup")

_LANDMARKS = ("hw/ip/otbn", "hw/top_earlgrey", "sw/device/lib", "util/regtool.py")
_RAM_PACKAGE = "hw/ip/prim/rtl/prim_ram_1p_pkg.sv"

_BY_HAND = """\
Left to do by hand, in that checkout (docs/integration.md says more):
 1. Add the new countermeasures of otbn.hjson to hw/ip/otbn/data/otbn_sec_cm_testplan.hjson, or
    delete that file so that regtool writes it anew.
 2. Run regtool and topgen, which read otbn.hjson: make -C hw
 3. Exempt the copied files from the check of licence headers, if you run OpenTitan's CI.
 4. Build //sw/device/lib/pqc. If Bazel lacks a label, mend it in sw/device/lib/otbn/BUILD.
 5. For otcrypto_mldsa87_* and otcrypto_mlkem1024_*, set OtbnMaskedEn, depend on
    //sw/device/lib/pqc/otcrypto in place of OpenTitan's own, and define otbn_platform_sha2."""

_BY_HAND_FOR_TOOLS = """\
 6. Until you do this, Bazel cannot assemble any OTBN program there: add
    //hw/ip/otbn/util/otbn_tools and //hw/ip/otbn/dv/otbnsim/otbnsim to the deps of the py_binary
    of each replaced script, in hw/ip/otbn/util/BUILD and hw/ip/otbn/dv/otbnsim/BUILD.
 7. In rules/otbn.bzl, make otbn_consttime_test pass --warn-unknown-secrets, and --warn-addresses
    when it has no secrets.
 8. For a faster simulator, run hw/ip/otbn/dv/otbnsim/build_kernels.py."""


def _check_checkout(tree: Path) -> None:
    if not tree.is_dir():
        raise ToolError(f"{tree} is not a folder")
    if missing := [name for name in _LANDMARKS if not (tree / name).exists()]:
        raise ToolError(f"{tree} is not the top of an OpenTitan checkout: it has no {missing[0]}")
    package = tree / _RAM_PACKAGE
    if package.exists() and b"ram_1p_cfg_req_t" not in package.read_bytes():
        raise ToolError(f"{tree} is too old: {_RAM_PACKAGE} has no ram_1p_cfg_req_t")


def _changes(tree: Path, files: Sequence[File]) -> tuple[list[File], list[File]]:
    """The files to add, and those that take another's place. Refuses what would do harm."""
    added, replacing = [], []
    for file in files:
        target = tree / file.path
        folder = next(parent for parent in target.parents if os.path.lexists(parent))
        if not folder.is_dir() or not folder.resolve().is_relative_to(tree.resolve()):
            raise ToolError(f"{folder} is not a folder of the checkout; nothing was copied")
        if not os.path.lexists(target):
            added.append(file)
        elif (present := target.read_bytes()) == file.data:
            continue
        elif file.replaces or contents.COPYRIGHT.encode() in present:
            replacing.append(file)
        elif file.gives_way:
            continue
        else:
            raise ToolError(f"{target} is in the way, and is not ours; nothing was copied")
        if not os.access(folder, os.W_OK):
            raise ToolError(f"{folder} is not writable; nothing was copied")
    return added, replacing


def _back_up(tree: Path, files: Sequence[File]) -> Path:
    """The copies get a suffix, so that FuseSoC and Bazel do not take them for sources."""
    numbered = (tree / BACKUPS / str(number) for number in itertools.count(1))
    folder = next(path for path in numbered if not path.exists())
    for file in files:
        copy = folder / f"{file.path}.orig"
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(tree / file.path, copy)
    (tree / BACKUPS / ".gitignore").write_text("*\n")
    return folder


def _write(target: Path, file: File) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)  # A link must not carry the change elsewhere.
    target.touch(0o777 if file.executable else 0o666)
    target.write_bytes(file.data)


def _main() -> int:
    parser = argparse.ArgumentParser(prog="//util/opentitan:install", description=__doc__)
    parser.add_argument("checkout", type=Path, help="the top folder of OpenTitan")
    parser.add_argument("-n", "--dry-run", action="store_true", help="only list the changes")
    parser.add_argument(
        "--tools", action="store_true", help="also replace the assembler, checkers and simulator"
    )
    args = parser.parse_args()
    tree = args.checkout
    _check_checkout(tree)
    files = [*contents.block_and_firmware(), *(contents.tools() if args.tools else [])]
    added, replacing = _changes(tree, files)
    report = [f"add     {file.path}" for file in added]
    report += [f"replace {file.path}" for file in replacing]
    counts = f"{len(added)} files and replace{'' if args.dry_run else 'd'} {len(replacing)}"
    if args.dry_run:
        report.append(f"\nThis would add {counts}. Nothing was changed.")
    else:
        kept = f" The old ones are in {_back_up(tree, replacing)}." if replacing else ""
        for file in added + replacing:
            _write(tree / file.path, file)
        report.append(f"\nAdded {counts}.{kept}")
    print(*report, "", _BY_HAND, *([_BY_HAND_FOR_TOOLS] if args.tools else []), sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(run_command(_main))
