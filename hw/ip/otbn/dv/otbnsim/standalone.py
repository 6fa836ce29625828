#!/usr/bin/env python3
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The standalone simulator. See docs/simulator.md."""

import os
import sys

sys.path.append(
    os.path.normpath(os.path.join(os.path.dirname(os.path.realpath(__file__)), "../../util"))
)

from otbn_tools.launch import launch

if __name__ == "__main__":
    launch("otbnsim.cli.standalone")
