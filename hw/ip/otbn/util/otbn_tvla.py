#!/usr/bin/env python3
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""A leakage campaign on the simulator. See docs/campaigns.md."""

import sys
from pathlib import Path

from otbn_tools.launch import launch

if __name__ == "__main__":
    sys.path.append(str(Path(__file__).resolve().parents[1] / "dv/otbnsim"))
    launch("otbn_campaigns.leakage.command")
