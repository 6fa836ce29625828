#!/usr/bin/env python3
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Build an OTBN application and the object that embeds it in firmware. See docs/tools.md."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.append(str(Path(__file__).parent.parent / "hw/ip/otbn/util"))
    from otbn_tools.launch import launch

    launch("otbn_tools.build_command")
