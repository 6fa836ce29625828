# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The check that docs/firmware.md opens with is the one that boot_check_test runs."""

import re
from pathlib import Path


def test_the_manual_shows_the_file():
    shown = re.search(r"```c\n(.*?)```", Path("docs/firmware.md").read_text(), re.DOTALL)[1]
    _licence, source = Path("sw/device/examples/boot_check.c").read_text().split("\n\n", 1)
    assert shown == source
