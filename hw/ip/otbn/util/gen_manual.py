#!/usr/bin/env python3
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Print the instruction manual, which is kept as docs/instructions.md."""

from otbn_tools.isa import load_isa
from otbn_tools.manual import render_manual

if __name__ == "__main__":
    print(render_manual(load_isa()), end="")
