# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Tests of an application on the simulator."""

load("//rules:python.bzl", "pytest_test")

def application_tests(name, application, deps = [], data = []):
    """A target X_test for each tests/X_test.py of the package, and a suite.

    Args:
      name: The suite's name.
      application: The otbn_binary that the `host` fixture runs.
      deps: More Python libraries for the tests.
      data: Files that the tests read.
    """
    patterns = ["tests/*_test.py"]
    helpers = native.glob(["tests/*.py"], exclude = patterns, allow_empty = True)
    tests = []
    for source in native.glob(patterns, allow_empty = True):
        tests.append(source.removeprefix("tests/").removesuffix(".py"))
        pytest_test(
            name = tests[-1],
            srcs = [source] + helpers,
            env = {"PYTEST_PLUGINS": "app_fixtures"},
            imports = ["tests"],
            paths = {"APPLICATION_ELF": application},
            data = data,
            deps = [Label(":app_host")] + deps,
        )
    native.test_suite(name = name, tests = tests)
