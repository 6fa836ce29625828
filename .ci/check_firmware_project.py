#!/usr/bin/env python3
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Follow docs/firmware.md in a project outside the checkout, with WORKSPACE and with bzlmod.

The project's files are the page's own. Two things differ from a user's run: the checkout's model
of the system is reused, as it takes minutes to build, and no registry gives Bazel's own modules.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(CHECKOUT / "third_party/tools"))

from empty_modules import override_flags  # noqa: E402

# A block of code that begins with a comment such as `# MODULE.bazel, with bzlmod`.
FILE = re.compile(r"```\w*\n((?:#|//) ([\w.]+)(?:, with (\w+))?\n.*?)```", re.DOTALL)
OTHER_ADDRESS = "--@otbn_pqc//sw/device/lib/base:config=//:darjeeling"
TESTS_FAILED = 3


def bazel(project: Path, *arguments: str, expect: int = 0) -> bool:
    """Run Bazel, and show its output unless it exits as expected."""
    command = ["../otbn-pqc/bazel.sh", *arguments]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True, check=False)
    print(*command, f"exited with {done.returncode}, and should with {expect}")
    if done.returncode != expect:
        print(done.stdout, done.stderr)
    return done.returncode == expect


def write_project(project: Path, kind: str) -> None:
    project.mkdir()
    for text, name, only_with in FILE.findall((CHECKOUT / "docs/firmware.md").read_text()):
        if (name if name == "WORKSPACE" else only_with) in ("", kind):
            with (project / name).open("a") as file:
                file.write(text)


def reuse_model(project: Path) -> str:
    """Copy the checkout's model into the project, and return the flag that selects it."""
    subprocess.run([CHECKOUT / "bazel.sh", "build", "//hw/top_pqc:soc"], cwd=CHECKOUT, check=True)
    (project / "built").mkdir()
    (project / "built/BUILD.bazel").write_text('exports_files(["soc"])')
    shutil.copy(CHECKOUT / "bazel-bin/hw/top_pqc/soc", project / "built")
    return "--@otbn_pqc//sw/device/runtime:model=//built:soc"


def works(project: Path, kind: str, *, build_model: bool) -> bool:
    write_project(project, kind)
    if kind == "bzlmod":
        flags = override_flags(project.parent / "modules")
        (project / "user.bazelrc").write_text(f"common {' '.join(flags)}\n")
    model = [] if build_model else [reuse_model(project)]
    try:
        return (
            bazel(project, "build", "--nobuild", "//...")
            and bazel(project, "test", *model, "//...")
            # The simulated system has nothing at that address.
            and bazel(project, "test", *model, OTHER_ADDRESS, "//...", expect=TESTS_FAILED)
        )
    finally:
        bazel(project, "clean", "--expunge")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["WORKSPACE", "bzlmod"])
    parser.add_argument("--build-model", action="store_true", help="build the model there too")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "otbn-pqc").symlink_to(CHECKOUT)
        return not works(Path(scratch, "project"), options.kind, build_model=options.build_model)


if __name__ == "__main__":
    sys.exit(main())
