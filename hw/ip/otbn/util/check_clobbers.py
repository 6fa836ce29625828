#!/usr/bin/env python3
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Check the clobber lists in routines' headers. See docs/tools.md."""

import sys

from otbn_tools.checks.clobbers import main

if __name__ == "__main__":
    sys.exit(main())
