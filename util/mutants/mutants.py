# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Plant each fault of faults.yml in a copy of the checkout, and see whether the tests notice."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import yaml

FAULTS = Path(__file__).with_name("faults.yml")
CAUGHT = "caught"
# By Bazel's exit status. A fault that does not build shows nothing about the tests.
OUTCOMES = {0: "MISSED", 1: "DOES NOT BUILD"}
_TESTS_FAILED = 3


class Fault(NamedTuple):
    group: str
    tests: list[str]
    file: str
    old: str
    new: str

    @property
    def name(self) -> str:
        return f"{self.group}: {Path(self.file).name}: {self.old!r} -> {self.new!r}"

    def plant(self, text: str) -> str:
        if text.count(self.old) != 1:
            raise ValueError(f"{self.file} has {self.old!r} {text.count(self.old)} times, not once")
        return text.replace(self.old, self.new)


def read_faults() -> list[Fault]:
    return [
        Fault(name, group["tests"], f"{group['folder']}/{file}", old, new)
        for name, group in yaml.safe_load(FAULTS.read_text()).items()
        for file, old, new in group["faults"]
    ]


def _copy_checkout(checkout: Path, copy: Path) -> None:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=checkout, text=True).split("\0")[:-1]:
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(checkout / name, copy / name, follow_symlinks=False)


def _bazel(copy: Path, *arguments: str) -> int:
    command = [str(copy / "bazel.sh"), *arguments]
    return subprocess.run(command, cwd=copy, capture_output=True, check=False).returncode


def outcome_of(status: int, events: str) -> str:
    """What a `bazel test` shows, from its exit status and its build events in JSON.

    The status is the same for a test that failed and one that ran out of time, which it may do on
    a busy machine whatever was planted.
    """
    if status != _TESTS_FAILED:
        return OUTCOMES.get(status, f"BAZEL EXITED WITH {status}")
    results = {json.loads(line).get("testResult", {}).get("status") for line in events.splitlines()}
    if "FAILED" in results:
        return CAUGHT
    return "TIMED OUT" if "TIMEOUT" in results else "NO VERDICT"


def _test(copy: Path, targets: Sequence[str]) -> str:
    """The targets run one at a time, up to the first that fails or does not build."""
    flags = ["--notest_keep_going", "--local_test_jobs=1", "--test_env=PYTEST_ADDOPTS=-x"]
    outcome = OUTCOMES[0]
    for target in targets:
        with tempfile.NamedTemporaryFile("r") as events:
            status = _bazel(copy, "test", *flags, f"--build_event_json_file={events.name}", target)
            if status:
                outcome = outcome_of(status, Path(events.name).read_text())
        if outcome == CAUGHT or status not in (0, _TESTS_FAILED):
            break
    return outcome


def _try(copy: Path, fault: Fault) -> str:
    path = copy / fault.file
    original = path.read_text()
    path.write_text(fault.plant(original))
    outcome = _test(copy, fault.tests)
    path.write_text(original)
    return outcome


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="plant only faults whose line has one of these")
    parser.add_argument("--check", action="store_true", help="only see that each can be planted")
    options = parser.parse_args(argv)
    words = options.words or [""]
    faults = [fault for fault in read_faults() if any(word in fault.name for word in words)]
    if not faults:
        parser.error("no fault matches")
    checkout = Path(os.environ.get("BUILD_WORKSPACE_DIRECTORY", "."))
    try:
        for fault in faults:
            fault.plant((checkout / fault.file).read_text())
    except (OSError, ValueError) as error:
        print(f"{FAULTS.name} is out of date: {error}", file=sys.stderr)
        return 2
    if options.check:
        return 0

    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder)
        _copy_checkout(checkout, copy)
        try:
            if _bazel(copy, "test", *{target for fault in faults for target in fault.tests}):
                print("the tests fail with no fault planted", file=sys.stderr)
                return 2
            for fault in faults:
                outcome = _try(copy, fault)
                outcomes[outcome] += 1
                print(f"{outcome}: {fault.name}", flush=True)
        finally:
            _bazel(copy, "clean", "--expunge")
    print(f"{outcomes[CAUGHT]} of {len(faults)} faults caught")
    return int(outcomes[CAUGHT] != len(faults))


if __name__ == "__main__":
    sys.exit(main())
