# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Run the linters and formatters on the project's files. Verilator's lint is a set of tests."""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
LICENCE_LINES = ("Copyright The otbn-pqc Authors.", "SPDX-License-Identifier: Apache-2.0")
# Prose, and formats that have no comments.
NO_LICENCE = re.compile(r"LICENSE|\.bazelignore|py\.typed|.*\.(md|json|jsonl|svg|exp|dexp|pem|hex)")
MAX_COLUMNS = 100
# Prose and data, whose lines may be longer.
ANY_WIDTH = re.compile(rf"{NO_LICENCE.pattern}|.*\.(lock|yml)")
TEST_FILE = re.compile(r"(^|/)(tests?/|test_[^/]*\.py$|conftest\.py$)|_test\.py$")
# Despite its name, a script and not a test.
TEST_RUNNER = "otbn_sim_test.py"


def project_files() -> list[str]:
    """Return the files that Git does not ignore, relative to the checkout."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    listing = subprocess.check_output(command, cwd=CHECKOUT, text=True)
    return sorted(name for name in listing.split("\0") if (CHECKOUT / name).is_file())


def typed_files(files: list[str]) -> list[str]:
    """Return the Python files that are not tests."""
    python = [name for name in files if name.endswith(".py")]
    return [name for name in python if name.endswith(TEST_RUNNER) or not TEST_FILE.search(name)]


def import_roots(files: list[str]) -> list[str]:
    """Return the folders in which mypy finds modules when it is given all of `files`."""
    folders = {(CHECKOUT / name).parent for name in typed_files(files)}
    roots = {
        next(each for each in (folder, *folder.parents) if not (each / "__init__.py").exists())
        for folder in folders
    }
    return sorted(map(str, roots))


def text_findings(name: str, data: bytes) -> Iterator[str]:
    """Yield what is wrong with a file as plain text."""
    if name.endswith(".xz"):
        return
    lines = data.split(b"\n")
    for number, line in enumerate(lines, 1):
        if not line.isascii():
            yield f"{name}:{number}: not ASCII"
        if len(line) > MAX_COLUMNS and not ANY_WIDTH.fullmatch(Path(name).name):
            yield f"{name}:{number}: more than {MAX_COLUMNS} columns"
        if line != line.rstrip() and not name.endswith(".svg"):
            yield f"{name}:{number}: white space at the end of the line"
    if lines[-1]:
        yield f"{name}:{len(lines)}: no newline at the end of the file"
    head = b"\n".join(lines[:5])
    licensed = all(text.encode() in head for text in LICENCE_LINES)
    if data and not licensed and not NO_LICENCE.fullmatch(Path(name).name):
        yield f"{name}:1: no copyright and licence lines"


def commands(files: list[str], fix: bool) -> Iterator[list[str]]:
    """Yield the command of each linter that has any of `files` to look at."""

    def matching(pattern: str) -> list[str]:
        return [name for name in files if re.search(pattern, name)]

    python = matching(r"\.py$")
    buildifier = ["-mode=fix", "-lint=fix"] if fix else ["-mode=check", "-lint=warn"]
    buildifier.append("-add_tables=rules/buildifier_tables.json")  # Lists whose order matters.
    linters = [
        (["ruff", "check", "--quiet", "--fix-only"], python if fix else []),
        (["ruff", "format", "--quiet", *([] if fix else ["--check"])], python),
        (["ruff", "check", "--quiet"], python),
        (["mypy", "--no-error-summary"], typed_files(files)),
        (["clang-format", "--Werror", "-i" if fix else "--dry-run"], matching(r"\.(c|cc|cpp|h)$")),
        (["buildifier", *buildifier], matching(r"\.(bazel|bzl)$|(^|/)WORKSPACE$")),
        (["shellcheck"], matching(r"\.sh$|^\.ci/run$")),
    ]
    for command, names in linters:
        if names:
            yield command + names


def main() -> int:
    parser = argparse.ArgumentParser(prog="./bazel.sh lint", description=__doc__)
    parser.add_argument("--fix", action="store_true", help="rewrite what the tools can mend")
    parser.add_argument(
        "paths", nargs="*", type=Path, metavar="PATH", help="default: the whole checkout"
    )
    options = parser.parse_args()
    everything = project_files()
    chosen: set[str] = set()
    for path in options.paths or [CHECKOUT]:
        place = path.resolve()
        found = [name for name in everything if (CHECKOUT / name).is_relative_to(place)]
        if not found:
            parser.error(f"{path}: no project files there")
        chosen.update(found)
    files = sorted(chosen)
    os.chdir(CHECKOUT)
    # So that a file gets the same verdict alone as with the rest.
    os.environ["MYPYPATH"] = os.pathsep.join(import_roots(everything))
    failed = [command[0] for command in commands(files, options.fix) if subprocess.call(command)]
    findings = [line for name in files for line in text_findings(name, Path(name).read_bytes())]
    if findings:
        print("\n".join(findings))
        failed.append("text checks")
    print(f"lint: {len(files)} files; " + (f"failed: {', '.join(failed)}" if failed else "clean"))
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
