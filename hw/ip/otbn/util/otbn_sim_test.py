#!/usr/bin/env python3
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Check a program's results on a simulator. See docs/simulator.md."""

import os
import sys

sys.path.append(
    os.path.normpath(os.path.join(os.path.dirname(os.path.realpath(__file__)), "../dv/otbnsim"))
)

from otbn_tools.launch import launch

if __name__ == "__main__":
    launch("otbnsim.cli.sim_test")
