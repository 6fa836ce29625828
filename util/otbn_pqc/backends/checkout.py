# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Where the `soc` backend's Verilator model and firmware come from."""

import importlib.metadata
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from otbn_pqc.errors import BackendError

MODEL, FIRMWARE = "//hw/top_pqc:soc", "//sw/device/server:server.bin"
_VARIABLES = {MODEL: "OTBN_PQC_SOC_MODEL", FIRMWARE: "OTBN_PQC_SOC_FIRMWARE"}


def _is_checkout(folder: Path) -> bool:
    return (folder / "bazel.sh").is_file() and (folder / "util/otbn_pqc").is_dir()


def _candidates() -> Iterator[Path]:
    """Yield where this code lives, where pip took it from, and the working directory upwards."""
    yield from Path(__file__).resolve().parents
    for distribution in importlib.metadata.distributions(name="otbn-pqc"):
        origin = urlsplit(json.loads(distribution.read_text("direct_url.json") or "{}").get("url"))
        if origin.scheme == "file":
            yield Path(unquote(origin.path))
    yield Path.cwd()
    yield from Path.cwd().parents


def find_checkout(given: Path | None = None) -> Path:
    """Return the project's checkout: `given`, or else the first that can be found."""
    if given and not _is_checkout(given):
        raise BackendError(f"{given}: not a checkout of otbn-pqc")
    found = given or next(filter(_is_checkout, _candidates()), None)
    if found is None:
        raise BackendError(
            "the soc backend is built from the RTL in a checkout of otbn-pqc: "
            "run this inside one, give --checkout DIR, or use --backend sim"
        )
    return found.resolve()


def build(checkout: Path, targets: list[str]) -> list[Path]:
    """Build Bazel targets of one file each, and return those files."""
    bazel = str(checkout / "bazel.sh")
    quiet = "--ui_event_filters=-info"
    command = [bazel, "build", quiet, "--show_result=0", *targets]
    if subprocess.call(command, cwd=checkout, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        raise BackendError(f"{bazel} could not build {' '.join(targets)}")
    command = [bazel, "info", quiet, "bazel-bin"]
    root = subprocess.check_output(command, cwd=checkout, stdin=subprocess.DEVNULL, text=True)
    return [Path(root.strip(), target.removeprefix("//").replace(":", "/")) for target in targets]


def soc_files(checkout: Path | None = None) -> tuple[Path, Path]:
    """Return the model and its firmware: those that the environment names, or newly built."""
    if checkout is None and all(name in os.environ for name in _VARIABLES.values()):
        model, firmware = (Path(os.environ[name]) for name in _VARIABLES.values())
    else:
        model, firmware = build(find_checkout(checkout), list(_VARIABLES))
    return model, firmware
