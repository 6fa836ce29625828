# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Another Bazel project can depend on this one, through WORKSPACE or bzlmod, and use its rules."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from helpers import ROOT

from empty_modules import override_flags

CHECKOUT = (ROOT / "rules/otbn.bzl").resolve().parent.parent
# The same Bazel as bazel.sh runs, in the place where that has unpacked it.
PREFIX = Path(shutil.which("bazel-real")).parent.parent

BUILD = """
load("@otbn_pqc//rules:otbn.bzl", "otbn_binary", "otbn_consttime_test", "otbn_library")
load("@otbn_pqc//rules:otbn.bzl", "otbn_fi_sim_test", "otbn_sim_test", "otbn_tvla_sim_test")
load("@otbn_pqc//sw/device/runtime:soc.bzl", "soc_test")
load(":analysed.bzl", "analysed")

otbn_library(name = "main", srcs = ["main.s"])
otbn_library(name = "double", srcs = ["double.s"], includes = ["names.inc"])
otbn_binary(name = "app", deps = [":main", ":double"])

otbn_sim_test(name = "right", binary = ":app", exp = "right.exp")
otbn_sim_test(name = "wrong", srcs = ["main.s"], deps = [":double"], exp = "wrong.exp")

otbn_consttime_test(name = "consttime", deps = [":right"])
otbn_tvla_sim_test(
    name = "tvla", target = ":right", num_experiments = 20, tvla_secrets = {"y": "boolean:4:0x1"}
)
otbn_fi_sim_test(
    name = "fi", target = ":app", attack_mode = "corruption", collision_symbol = "y",
    collision_size = 4, fixed_instruction_count = 7,
)

# Its model takes minutes to build, so this only has Bazel analyse the test.
soc_test(name = "soc", srcs = ["main.c"], tags = ["manual"])
analysed(name = "analysed", target = ":soc", testonly = True)
"""

# For a project that also declares the stand-ins for OpenTitan's Python repositories.
GENERATOR_BUILD = """
load("@ot_python_deps//:requirements.bzl", "requirement")
load("@otbn_pqc//rules:otbn.bzl", "otbn_sim_testgen")
load("@rules_python//python:defs.bzl", "py_binary")

py_binary(
    name = "gen", srcs = ["gen.py"],
    deps = ["@otbn_pqc//hw/ip/otbn/util/shared:testgen", requirement("PyCryptodome")],
)
otbn_sim_testgen(
    name = "generated", testgen = ":gen", number = 1, type = "testcase", deps = [":main", ":double"]
)
"""

FILES = {
    "BUILD.bazel": BUILD,
    "analysed.bzl": 'analysed = rule(lambda ctx: [], attrs = {"target": attr.label()})',
    "names.inc": ".equ value, x3",
    "double.s": '.include "names.inc"\n.globl double\ndouble: add value, value, value\nret',
    "main.s": ".section .text.start\nli x3, 21\njal x1, double\nsw x3, 0(x0)\nbn.mov w0, w1\n"
    "ecall\n.data\ny: .zero 8",
    "main.c": "int main(void) { return 0; }",
    "gen.py": "from shared.testgen import testcase\n"
    "testcase(lambda: {'output': {'regs': {'x3': '0x2a'}}})()",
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


def loads_first(lines):
    return sorted(lines, key=lambda line: not line.startswith("load("))


def through_workspace():
    return {
        "WORKSPACE": f'local_repository(name = "otbn_pqc", path = "{CHECKOUT}")\n'
        'load("@otbn_pqc//third_party/ibex:repository.bzl", "ibex_repository")\n'
        'ibex_repository(name = "ibex")',
        ".bazelrc": f"import {CHECKOUT}/.bazelrc",
    }


def through_bzlmod():
    overrides = override_flags(Path("modules").absolute(), PREFIX / "share/bazel/install")
    flags = ["--enable_bzlmod", "--noenable_workspace", *overrides]
    stand_ins = '"@otbn_pqc//rules:python_stand_ins.bzl"'
    return {
        "BUILD.bazel": "\n".join(loads_first((BUILD + GENERATOR_BUILD).splitlines())),
        "MODULE.bazel": 'bazel_dep(name = "otbn_pqc")\n'
        f'local_path_override(module_name = "otbn_pqc", path = "{CHECKOUT}")\n'
        f'rules_python = use_repo_rule({stand_ins}, "rules_python_stand_in")\n'
        f'python_deps = use_repo_rule({stand_ins}, "python_deps_stand_in")\n'
        'rules_python(name = "rules_python")\n'
        'python_deps(name = "ot_python_deps")',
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
    passing = ["right", "consttime", "tvla", *["generated0"] * (dependency is through_bzlmod)]
    expected = {f"//:{name}": "PASSED" for name in passing}
    assert verdicts == expected | {"//:wrong": "FAILED", "//:fi": "FAILED"}, result.stderr
    assert result.returncode == 3  # Tests failed, and nothing else did.
    assert "(main.s:2): addi x3, x0, 21: without execution 1" in result.stdout
    assert "Mismatch for register x3" in result.stdout
