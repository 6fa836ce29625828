# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The checkout's own source files and pages."""

from pathlib import Path

# Under Bazel this file is a link into the checkout.
CHECKOUT = Path(__file__).resolve().parents[2]
_FOLDERS = (".ci", "docs", "hw", "rules", "sw", "test_vectors", "third_party", "util")
_READ = {".py", ".c", ".cc", ".h", ".S", ".bazel", ".bzl", ".md", ".s", ".sv", ".yml"}

# Each file's path from the top, with its text if it is of a kind that the checks read.
Files = dict[str, str]


def read_files() -> Files:
    paths = [*CHECKOUT.iterdir()]
    for folder in _FOLDERS:
        paths += (CHECKOUT / folder).rglob("*")
    return {
        str(path.relative_to(CHECKOUT)): path.read_text() if path.suffix in _READ else ""
        for path in paths
        if path.is_file() and "__pycache__" not in path.parts
    }
