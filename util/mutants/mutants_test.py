# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Only a test that fails is a catch. The checkout here has one file, and a stand-in for Bazel."""

import json
import subprocess
import sys

import pytest

import mutants

# The first word of the file says how the first test ends, and the second how the second does.
BAZEL = f"""#!{sys.executable}
import json, sys
words = open("code.txt").read().split()
results = [word for word, name in zip(words, ["//:first", "//:second"]) if name in sys.argv]
for flag in sys.argv:
    if flag.startswith("--build_event_json_file="):
        events = [{{"started": {{}}}}, *({{"testResult": {{"status": each}}}} for each in results)]
        open(flag.partition("=")[2], "w").writelines(json.dumps(each) + "\\n" for each in events)
sys.exit(1 if "BROKEN" in results else 3 if set(results) - {{"PASSED"}} else 0)
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    def plant(*replacements, code="PASSED PASSED"):
        (tmp_path / "code.txt").write_text(code)
        (tmp_path / "bazel.sh").write_text(BAZEL)
        (tmp_path / "bazel.sh").chmod(0o755)
        subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
        faults = [["code.txt", "PASSED PASSED", new] for new in replacements]
        group = {"folder": ".", "tests": ["//:first", "//:second"], "faults": faults}
        (tmp_path / "faults.yml").write_text(json.dumps({"group": group}))
        monkeypatch.setattr(mutants, "FAULTS", tmp_path / "faults.yml")
        monkeypatch.setenv("BUILD_WORKSPACE_DIRECTORY", str(tmp_path))
        status = mutants.main([])
        assert (tmp_path / "code.txt").read_text() == code
        out, err = capsys.readouterr()
        return status, [line.partition(":")[0] for line in (out + err).splitlines()]

    return plant


def test_failing_tests_catch(run):
    planted = ["FAILED PASSED", "PASSED FAILED", "TIMEOUT FAILED"]
    assert run(*planted) == (0, ["caught", "caught", "caught", "3 of 3 faults caught"])


@pytest.mark.parametrize(
    ("planted", "outcome"),
    [
        ("TIMEOUT PASSED", "TIMED OUT"),
        ("PASSED TIMEOUT", "TIMED OUT"),
        ("INCOMPLETE PASSED", "NO VERDICT"),
        ("BROKEN FAILED", "DOES NOT BUILD"),
        ("PASSED PASSED too", "MISSED"),
    ],
)
def test_nothing_else_does(run, planted, outcome):
    assert run(planted, "FAILED FAILED") == (1, [outcome, "caught", "1 of 2 faults caught"])


def test_the_tests_must_pass_and_the_fault_must_fit(run):
    assert run("x", code="FAILED PASSED PASSED") == (2, ["the tests fail with no fault planted"])
    assert run("x", code="other text") == (2, ["faults.yml is out of date"])
