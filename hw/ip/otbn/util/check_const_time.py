#!/usr/bin/env python3
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Check that a program runs in constant time. See docs/tools.md."""

import sys

from otbn_tools.checks.const_time import main

if __name__ == "__main__":
    sys.exit(main())
