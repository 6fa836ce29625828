# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Another Bazel workspace can depend on this one and run its own otbn_sim_test."""

import os
import shutil
import subprocess
from pathlib import Path

from helpers import ROOT

BUILD = """
load("@otbn_pqc//rules:otbn.bzl", "otbn_library", "otbn_sim_test")

otbn_library(name = "double", srcs = ["double.s"], includes = ["names.inc"])

[
    otbn_sim_test(name = name, srcs = ["main.s"], deps = [":double"], exp = name + ".exp")
    for name in ["right", "wrong"]
]
"""


def test_separate_workspace(tmp_path):
    checkout = (ROOT / "rules/otbn.bzl").resolve().parent.parent
    files = {
        "WORKSPACE": f'local_repository(name = "otbn_pqc", path = "{checkout}")',
        ".bazelrc": f"import {checkout}/.bazelrc",
        "BUILD.bazel": BUILD,
        "names.inc": ".equ value, x3",
        "double.s": '.include "names.inc"\n.globl double\ndouble: add value, value, value\nret',
        "main.s": ".section .text.start\nli x3, 21\njal x1, double\necall",
        "right.exp": "x3 = 42",
        "wrong.exp": "x3 = 43",
    }
    Path("project").mkdir()
    for name, text in files.items():
        Path("project", name).write_text(text + "\n")

    # The same Bazel as bazel.sh runs, in the place where that has unpacked it.
    prefix = Path(shutil.which("bazel-real")).parent.parent
    startup = [f"--output_user_root={prefix}/share/bazel", f"--output_base={tmp_path}/out"]
    result = subprocess.run(
        ["bazel-real", "--batch", *startup, "test", "--color=no", "//..."],
        cwd="project",
        env={"PATH": os.environ["PATH"], "JAVA_HOME": f"{prefix}/lib/jvm", "HOME": str(tmp_path)},
        capture_output=True,
        text=True,
        check=False,
    )
    lines = [line.split() for line in result.stdout.splitlines() if line.startswith("//:")]
    verdicts = {name: verdict for name, verdict, *_ in lines}
    assert verdicts == {"//:right": "PASSED", "//:wrong": "FAILED"}, result.stderr
    assert "Mismatch for register x3" in result.stdout
