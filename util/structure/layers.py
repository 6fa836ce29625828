# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The project's layers. A file may depend on its own layer, and on all that this one rests on."""

import re
from collections.abc import Iterable
from functools import cache

from dependencies import dependencies
from source_files import Files

# Each layer has the layers that it rests on, and how its paths begin. The longest match wins.
LAYERS = {
    "build": ([], "rules/ third_party/ docs/"),
    "tables": (["build"], "hw/ip/otbn/data/"),
    "RTL": (["tables"], "hw/ip/otbn/rtl/ hw/standins/"),
    "tools": (["tables"], "hw/ip/otbn/util/otbn_tools"),
    "simulator": (["tools"], "hw/ip/otbn/dv/otbnsim/otbnsim"),
    # With its scripts, benches and tests, and the Bazel rules that run those scripts.
    "block": (["RTL", "simulator"], "hw/ip/otbn/ rules/otbn util/otbn_build"),
    "assembly": (["block"], "sw/otbn/"),
    "system": (["block"], "hw/top_pqc/"),
    # What the chip supplies.
    "C base": (["tables"], "hw/top/ sw/device/lib/base/ sw/device/lib/otbn/platform.h"),
    "DIF": (["C base"], "sw/device/lib/dif/"),
    # These files of base/ pass the helpers on under names that OpenTitan has, or that are released.
    "C helpers": (
        ["C base"],
        "sw/device/lib/otbn/ sw/device/lib/base/BUILD sw/device/lib/base/crc32.h "
        "sw/device/lib/base/lz4.h sw/device/lib/base/memory.h sw/device/lib/base/mmio.c",
    ),
    "driver": (["C helpers"], "sw/device/lib/crypto/"),
    "C library": (["DIF", "driver", "assembly"], "sw/device/lib/"),
    "system firmware": (["C library", "system"], "sw/device/runtime/ sw/device/server/"),
    "Python API": (["assembly"], "util/otbn_pqc/ util/pqc"),
    "command": (
        ["Python API"],
        "util/otbn_pqc/__main__ util/otbn_pqc/acvp/ util/otbn_pqc/bench/ util/otbn_pqc/cli/",
    ),
    # Examples, measurements and tests of the whole.
    "top": (["system firmware", "command"], ""),
}

# Patterns for a file, and for what it may depend on all the same. The test refuses a needless one.
EXCEPTIONS = (
    # The checkers' tests use the macros that write marks, which lie with the applications.
    ("hw/ip/otbn/(util/test|dv/otbnsim)/BUILD", "sw/otbn/crypto/common$"),
    # The released command //hw/ip/otbn/dv/otbnsim:speed times these two applications.
    ("hw/ip/otbn/dv/otbnsim/BUILD", "sw/otbn/crypto/(mlkem/mlkem|mldsa/mldsa)$"),
    # The released command //hw/ip/otbn/dv/block:campaign is an alias.
    ("hw/ip/otbn/dv/block/BUILD", "util/faults/campaign$"),
    # The released back ends `rtl` and `soc` build a model when they are chosen, and not before.
    ("hw/ip/otbn/dv/otbnsim/otbnsim/rtl.py", "hw/ip/otbn/dv/verilator/"),
    ("util/otbn_pqc/backends/checkout.py", "hw/top_pqc/soc$|sw/device/server/"),
)

_STARTS = {start: layer for layer, (_, starts) in LAYERS.items() for start in starts.split(" ")}


@cache
def layer_of(path: str) -> str:
    return _STARTS[max(filter(path.startswith, _STARTS), key=len)]


@cache
def _within_reach(layer: str) -> frozenset[str]:
    return frozenset([layer]).union(*map(_within_reach, LAYERS[layer][0]))


def back_edges(files: Files) -> set[tuple[str, str]]:
    """Return each file that depends on something outside its reach, and that thing."""
    return {
        (name, meanings[0])
        for name, meanings in dependencies(files)
        if not any(layer_of(each) in _within_reach(layer_of(name)) for each in meanings)
    }


def unexcused(
    edges: Iterable[tuple[str, str]], exceptions: Iterable[tuple[str, str]] = EXCEPTIONS
) -> list[str]:
    """Return a line for each back edge that is no exception."""
    return [
        f"{name} ({layer_of(name)}) depends on {other} ({layer_of(other)})"
        for name, other in sorted(edges)
        if not any(re.match(source, name) and re.match(to, other) for source, to in exceptions)
    ]
