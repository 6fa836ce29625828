#!/usr/bin/env python3
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Bound a program's instruction count. See docs/tools.md."""

import sys

from otbn_tools.checks.insn_count import main

if __name__ == "__main__":
    sys.exit(main())
