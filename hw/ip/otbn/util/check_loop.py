#!/usr/bin/env python3
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Check a program's hardware loops. See docs/tools.md."""

import sys

from otbn_tools.checks.loops import main

if __name__ == "__main__":
    sys.exit(main())
