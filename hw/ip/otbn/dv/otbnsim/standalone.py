#!/usr/bin/env python3
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The standalone simulator. See docs/simulator.md."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[2] / "util"))

from otbn_tools.launch import launch

if __name__ == "__main__":
    launch("otbnsim.cli.standalone")
