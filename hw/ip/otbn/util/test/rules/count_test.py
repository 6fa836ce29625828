# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

import os
from pathlib import Path


def test_the_range_of_the_routine():
    text = Path(os.environ["COUNT"]).read_text()
    assert text == "Minimum instruction count: 4\nMaximum instruction count: 4\n"
