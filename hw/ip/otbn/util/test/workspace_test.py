# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Another Bazel project can depend on this one, through WORKSPACE or bzlmod, and use its rules."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import ROOT

CHECKOUT = (ROOT / "rules/otbn.bzl").resolve().parent.parent
# The same Bazel as bazel.sh runs, in the place where that has unpacked it.
PREFIX = Path(shutil.which("bazel-real")).parent.parent

BUILD = """
load("@otbn_pqc//rules:otbn.bzl", "otbn_binary", "otbn_library", "otbn_sim_test")

otbn_library(name = "main", srcs = ["main.s"])
otbn_library(name = "double", srcs = ["double.s"], includes = ["names.inc"])
otbn_binary(name = "app", deps = [":main", ":double"])

otbn_sim_test(name = "right", binary = ":app", exp = "right.exp")
otbn_sim_test(name = "wrong", srcs = ["main.s"], deps = [":double"], exp = "wrong.exp")
"""

FILES = {
    "BUILD.bazel": BUILD,
    "names.inc": ".equ value, x3",
    "double.s": '.include "names.inc"\n.globl double\ndouble: add value, value, value\nret',
    "main.s": ".section .text.start\nli x3, 21\njal x1, double\necall",
    "right.exp": "x3 = 42",
    "wrong.exp": "x3 = 43",
}


def bazel(*args, folder):
    startup = [f"--output_user_root={PREFIX}/share/bazel", f"--output_base={folder}/out"]
    return subprocess.run(
        ["bazel-real", "--batch", *startup, *args],
        cwd=folder / "project",
        env={"PATH": os.environ["PATH"], "JAVA_HOME": f"{PREFIX}/lib/jvm", "HOME": str(folder)},
        capture_output=True,
        text=True,
        check=False,
    )


def through_workspace():
    return {
        "WORKSPACE": f'local_repository(name = "otbn_pqc", path = "{CHECKOUT}")',
        ".bazelrc": f"import {CHECKOUT}/.bazelrc",
    }


def through_bzlmod():
    """Bazel's own dependencies would come from a registry. Empty modules stand in."""
    builtin = next(PREFIX.glob("share/bazel/install/*/embedded_tools/MODULE.bazel"))
    flags = ["--enable_bzlmod", "--noenable_workspace", "--lockfile_mode=off"]
    for name in re.findall(r'bazel_dep\(name = "(\w+)"', builtin.read_text()):
        folder, module = Path(name).absolute(), f'module(name = "{name}")\n'
        if name == "platforms":  # This one is needed, and Bazel carries its files.
            shutil.copytree(builtin.parents[1] / name, folder)
            module += 'host = use_extension("//host:extension.bzl", "host_platform")\n'
            module += 'use_repo(host, "host_platform")\n'
        folder.mkdir(exist_ok=True)
        (folder / "MODULE.bazel").write_text(module)
        flags.append(f"--override_module={name}={folder}")
    return {
        "MODULE.bazel": 'bazel_dep(name = "otbn_pqc")\n'
        f'local_path_override(module_name = "otbn_pqc", path = "{CHECKOUT}")',
        ".bazelrc": f"import {CHECKOUT}/.bazelrc\ncommon {' '.join(flags)}",
    }


@pytest.mark.parametrize("dependency", [through_workspace, through_bzlmod])
def test_separate_project(tmp_path, dependency):
    Path("project").mkdir()
    for name, text in (FILES | dependency()).items():
        Path("project", name).write_text(text + "\n")
    result = bazel("test", "--color=no", "//...", folder=tmp_path)
    lines = [line.split() for line in result.stdout.splitlines() if line.startswith("//:")]
    verdicts = {name: verdict for name, verdict, *_ in lines}
    assert verdicts == {"//:right": "PASSED", "//:wrong": "FAILED"}, result.stderr
    assert "Mismatch for register x3" in result.stdout
