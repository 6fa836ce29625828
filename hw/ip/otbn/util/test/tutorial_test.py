# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The tutorial's commands print what it says they print."""

import os
import re
import subprocess

from helpers import ROOT

BLOCK = re.compile(r"(?:Save this as `(\S+)`:\n\n)?^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def replay(markdown, scratch):
    """Follow the page in one shell. Returns the sessions that it shows, and the real one."""
    script, shown = [], ""
    for name, language, body in BLOCK.findall(markdown):
        if name:
            script.append(f"cat > {name} <<'END'\n{body}END")
        elif language == "console":
            shown += body
            for command in re.findall(r"^\$ (.*)", body, re.MULTILINE):
                script.append(f"cat <<'END'\n$ {command}\nEND\n{command}")
    tools = {name: os.environ[name] for name in ("PATH", "PYTHONPATH")}  # as `bazel.sh exec` sets
    real = subprocess.run(
        ["bash", "-c", "\n".join(script)],
        cwd=ROOT,
        env=tools | {"TMPDIR": str(scratch), "PYTHONDONTWRITEBYTECODE": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    return shown, real.stdout


def test_tutorial(tmp_path):
    shown, real = replay((ROOT / "docs/tutorial.md").read_text(), tmp_path)
    assert "PASS" in shown
    assert real == shown


def test_a_wrong_page_is_seen(tmp_path):
    assert replay("```console\n$ echo 1\n2\n```\n", tmp_path) == ("$ echo 1\n2\n", "$ echo 1\n1\n")
