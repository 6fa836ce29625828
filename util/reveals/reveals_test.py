# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The manual lists every reveal of the masked applications, and no other."""

import re
from pathlib import Path

import pytest

import reveals
from otbn_pqc.abi import SOURCES, Application
from otbn_pqc.backends.assembly import application_elf
from otbnsim import Program


def test_the_list_is_current():
    page = (Path(__file__).parents[2] / reveals.PAGE).read_text()
    assert page == reveals.updated(page), "run: ./bazel.sh run //util/reveals"


@pytest.mark.parametrize("application", [each for each in Application if each.is_masked])
def test_the_source_is_read_as_the_assembler_reads_it(application):
    """A macro can place one mark many times, so the image may have more."""
    symbols = Program.load(application_elf(application)).symbols
    placed = [name for name in symbols if re.fullmatch(r"_reveal_\d+", name)]
    assert 0 < len(list(reveals.marks(SOURCES, application.value))) <= len(placed)


def test_marks_are_found_wherever_they_stand(tmp_path):
    (tmp_path / "main.s").write_text(
        '/*\n reveal "a comment" */\n.include "more.s"\nlabel: reveal "b; c" /* why */\n'
        ".macro reveal reason\njal x1, reveal_z\n"
    )
    (tmp_path / "more.s").write_text('.macro mark\n  reveal   "a: first"\n.endm\n')
    assert list(reveals.marks(tmp_path, "main.s")) == [("a: first", "more.s"), ("b; c", "main.s")]


def test_a_reason_that_cannot_be_listed_is_refused(tmp_path):
    (tmp_path / "main.s").write_text('.macro mark why\n  reveal "\\why"\n.endm\n')
    with pytest.raises(ValueError, match="needs a plain string"):
        list(reveals.marks(tmp_path, "main.s"))
