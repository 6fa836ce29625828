# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""CONTRIBUTING.md follows real code, so each line and file that it shows must still be there."""

import re

from source_files import read_files

FILES = read_files()
BLOCK = {name: text for name, text in FILES.items() if name.startswith("hw/ip/otbn/")}
PAGE = FILES["CONTRIBUTING.md"]


def missing_lines(page):
    known = {" ".join(line.split()) for text in BLOCK.values() for line in text.splitlines()}
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    lines = (line for language, code in blocks if language != "sh" for line in code.splitlines())
    return [line for line in lines if " ".join(line.split()) not in known]


def missing_files(page):
    paths = re.findall(r"`(?!x_test)([\w/]+\.(?:py|sv|yml|s|core|hjson|bazel))`", page)
    return [path for path in paths if not any(f"/{name}".endswith(f"/{path}") for name in FILES)]


def test_the_examples_are_in_the_source():
    assert missing_lines(PAGE) + missing_files(PAGE) == []


def test_an_outdated_example_is_found():
    assert missing_lines(PAGE.replace("ctrl_i.less;", "ctrl_i.fewer;"))
    assert missing_files(PAGE.replace("otbn_mk.sv", "otbn_keccak.sv")) == [
        "rtl/masked/otbn_keccak.sv"
    ]
