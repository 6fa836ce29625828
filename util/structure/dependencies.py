# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What each file depends on, by its Python imports, C includes and Bazel labels."""

import ast
import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import PurePosixPath

from source_files import Files

_INCLUDE = re.compile(r'^\s*#\s*include\s*["<](.*)[">]', re.MULTILINE)
_LABEL = re.compile(r'"(?:@otbn_pqc)?//([^":]*)(?::([^"]*))?"')
_NO_DEPENDENCY = ("__pkg__", "__subpackages__")
_NO_PACKAGE = ("visibility", "conditions", "", "hw/ip/")  # The last two begin computed labels.
_IMPORTERS = ("import_module", "__import__")

# The paths that one reference may mean: several, if different folders have modules of one name.
Meanings = list[str]


def _modules(files: Files) -> dict[str, Meanings]:
    """Return the files of each dotted name, from the first folder above it that is no package."""
    found = defaultdict(list)
    for name in files:
        path = PurePosixPath(name)
        if path.suffix == ".py":
            root = next(each for each in path.parents if str(each / "__init__.py") not in files)
            dotted = ".".join(path.relative_to(root).with_suffix("").parts)
            found[dotted.removesuffix(".__init__")].append(name)
    return found


def _imported_names(source: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import():
                yield from (each.name for each in node.names)
            case ast.ImportFrom(module=str(module), level=0):
                yield module
                yield from (f"{module}.{each.name}" for each in node.names)
            case ast.Call(args=[ast.Constant(value=str(module)), *_]):
                if ast.unparse(node.func).endswith(_IMPORTERS):
                    yield module


def _imports(name: str, source: str, modules: dict[str, Meanings]) -> Iterator[Meanings]:
    for module in _imported_names(source):
        if module in modules and module not in sys.stdlib_module_names:
            beside = posixpath.join(posixpath.dirname(name), f"{module}.py")
            yield [beside] if beside in modules[module] else modules[module]


def _includes(name: str, files: Files) -> Iterator[Meanings]:
    for header in _INCLUDE.findall(files[name]):
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(name), header))
        # A path from the top counts even if the build generates its file.
        if beside in files or "/" in header:
            yield [beside if beside in files else header]


def _labels(source: str) -> Iterator[Meanings]:
    """A target counts as the path PACKAGE/NAME."""
    for package, target in _LABEL.findall(source):
        target = target or posixpath.basename(package)
        if target not in _NO_DEPENDENCY and package not in _NO_PACKAGE:
            yield [posixpath.join(package, target)]


def _targets_built(name: str, source: str) -> Iterator[Meanings]:
    """Our targets that a program names. Those in a test may belong to a project that it makes."""
    if not name.endswith("_test.py"):
        yield from (each for each in _labels(source) if each[0].startswith(("hw/", "sw/", "util/")))


def dependencies(files: Files) -> Iterator[tuple[str, Meanings]]:
    modules = _modules(files)
    found: Iterator[Meanings]
    for name, source in files.items():
        match PurePosixPath(name).suffix:
            case ".py":
                found = chain(_imports(name, source, modules), _targets_built(name, source))
            case ".c" | ".cc" | ".h" | ".S":
                found = _includes(name, files)
            case ".bazel" | ".bzl":
                found = _labels(source)
            case _:
                continue
        yield from ((name, meanings) for meanings in found)
