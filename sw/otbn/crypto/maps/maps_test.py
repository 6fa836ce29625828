# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The manual's memory maps are those of the applications."""

import os
from pathlib import Path

import maps

from otbnsim import Program


def test_the_pictures_are_current():
    pictures = maps.pictures()
    assert len(pictures) == len(maps.APPLICATIONS)
    for name, picture in pictures.items():
        stored = (Path(__file__).parents[4] / name).read_text()
        assert stored == picture, "run: ./bazel.sh run //sw/otbn/crypto/maps"


def test_a_map_has_the_buffers_and_all_their_names():
    (path,) = (Path(each) for each in os.environ["MLDSA_ELF"].split(":") if each.endswith(".elf"))
    regions, symbols = maps.regions(path), Program.load(path).symbols
    assert maps.Region(symbols["sk"], symbols["sk"] + 4896, "sk or sig", "interface") in regions
    assert regions[-1] == maps.Region(0x7C00, 0x8000, "work", "internal")
    assert sum(each.end - each.start for each in regions) == 0x8000
