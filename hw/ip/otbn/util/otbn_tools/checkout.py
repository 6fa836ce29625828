# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Find a checkout of the project, and build there the models that the package does not carry."""

import importlib.metadata
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from otbn_tools.errors import ToolError
from otbn_tools.processes import ends_with_parent


def is_checkout(folder: Path) -> bool:
    return (folder / "bazel.sh").is_file() and (folder / "util/otbn_pqc").is_dir()


def checkouts() -> Iterator[Path]:
    """Those where this code lives, where pip took it from, and from the working directory up."""
    yield from filter(is_checkout, Path(__file__).resolve().parents)
    for distribution in importlib.metadata.distributions(name="otbn-pqc"):
        origin = urlsplit(json.loads(distribution.read_text("direct_url.json") or "{}").get("url"))
        if origin.scheme == "file" and is_checkout(folder := Path(unquote(origin.path))):
            yield folder
    yield from filter(is_checkout, (Path.cwd(), *Path.cwd().parents))


def build(checkout: Path, targets: list[str]) -> list[Path]:
    """Build Bazel targets, and return the file that has the name of each."""
    bazel = str(checkout / "bazel.sh")
    quiet = "--ui_event_filters=-info"
    command = [bazel, "build", quiet, "--show_result=0", *targets]
    status = subprocess.call(
        command,
        cwd=checkout,
        stdin=subprocess.DEVNULL,
        stdout=sys.stderr,
        preexec_fn=ends_with_parent(),
    )
    if status:
        raise ToolError(f"{bazel} could not build {' '.join(targets)}")
    command = [bazel, "info", quiet, "bazel-bin"]
    root = subprocess.check_output(command, cwd=checkout, stdin=subprocess.DEVNULL, text=True)
    return [Path(root.strip(), target.removeprefix("//").replace(":", "/")) for target in targets]
