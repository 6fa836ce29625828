# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Repositories that stand in for the two from which OpenTitan's BUILD files load.

The real ones would download an interpreter and packages. These use what bazel.sh pins.
"""

def _rules_python(ctx):
    ctx.file("BUILD.bazel")
    ctx.file("python/BUILD.bazel")
    source = str(Label(":python.bzl"))
    names = ["py_binary", "py_library"]
    exports = ['load("{0}", _{1} = "{1}")\n'.format(source, name) for name in names]
    exports += ["{0} = _{0}\n".format(name) for name in names]
    for file in ["defs"] + names:
        ctx.file("python/{}.bzl".format(file), "".join(exports))

rules_python_stand_in = repository_rule(
    implementation = _rules_python,
    doc = "@rules_python, with py_binary and py_library.",
)

_PACKAGES = """\
load("{rules}", "python_library")

package(default_visibility = ["//visibility:public"])

[python_library(name = name, imports = []) for name in {names}]
"""

_REQUIREMENTS = """\
def requirement(name):
    return str(Label("//:" + name.lower().replace("_", "-").replace(".", "-")))

all_requirements = [requirement(name) for name in {names}]
"""

def _python_deps(ctx):
    pins = ctx.read(Label("//third_party/tools:requirements.lock")).splitlines()
    names = [pin.partition("==")[0] for pin in pins if "==" in pin]
    ctx.file("BUILD.bazel", _PACKAGES.format(rules = str(Label(":python.bzl")), names = names))
    ctx.file("requirements.bzl", _REQUIREMENTS.format(names = names))

python_deps_stand_in = repository_rule(
    implementation = _python_deps,
    doc = "@ot_python_deps. Each pinned package is an empty library, as the interpreter has it.",
)

def python_stand_ins(name = "ot_python_deps"):
    """Declares both in a WORKSPACE file.

    Args:
      name: The name of the packages' repository.
    """
    rules_python_stand_in(name = "rules_python")
    python_deps_stand_in(name = name)
