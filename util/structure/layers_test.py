# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Dependencies point one way, and tests are named alike."""

import re
from pathlib import PurePosixPath

import pytest
from layers import EXCEPTIONS, back_edges, unexcused
from source_files import read_files

FILES = read_files()
EDGES = back_edges(FILES)

PLANTED = [
    ("hw/ip/otbn/dv/block/new.py", "from otbn_pqc.abi import Status"),
    ("hw/ip/otbn/util/otbn_tools/new.py", "def f():\n    import otbnsim.machine"),
    ("hw/ip/otbn/dv/otbnsim/otbnsim/new.py", 'importlib.import_module("otbn_bench")'),
    ("hw/ip/otbn/util/otbn_tools/new.py", 'build("//hw/top_pqc:soc")'),
    ("sw/otbn/crypto/tests/new.py", "import otbn_pqc"),
    ("util/otbn_pqc/new.py", "from otbn_pqc import cli"),
    ("sw/device/lib/dif/new.c", '#include "sw/device/lib/pqc/job.h"'),
    ("sw/device/lib/dif/new.c", '#include "../otbn/io.h"'),
    ("sw/device/lib/pqc/new.h", '#include "sw/device/runtime/soc.h"'),
    ("hw/ip/otbn/rtl/new/BUILD.bazel", 'deps = ["//hw/top_pqc/ip"]'),
    ("hw/ip/otbn/dv/block/BUILD.bazel", 'deps = ["//hw/top_pqc/models:otbn_subsystem"]'),
    ("hw/ip/otbn/data/new.bzl", 'load("//rules:otbn.bzl", "otbn_binary")'),
]


def misnamed_tests(files):
    return [
        name
        for name, source in files.items()
        if PurePosixPath(name).match("test_*.py")
        or (re.search(r"^def test_", source, re.MULTILINE) and not name.endswith("_test.py"))
    ]


def test_dependencies_point_one_way():
    assert unexcused(EDGES) == []


@pytest.mark.parametrize("exception", EXCEPTIONS)
def test_an_exception_is_still_needed(exception):
    assert unexcused(EDGES, [each for each in EXCEPTIONS if each != exception])


@pytest.mark.parametrize(("name", "source"), PLANTED)
def test_a_planted_back_edge_is_found(name, source):
    [finding] = unexcused(back_edges(dict.fromkeys(FILES, "") | {name: source}))
    assert finding.startswith(name)


def test_tests_are_named_x_test():
    assert misnamed_tests(FILES) == []


def test_a_misnamed_test_is_found():
    test = "def test_it():\n    pass\n"
    files = {"a/test_x.py": "", "a/x_tests.py": test, "a/x_test.py": test}
    assert misnamed_tests(files) == ["a/test_x.py", "a/x_tests.py"]
