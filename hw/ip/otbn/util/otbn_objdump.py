#!/usr/bin/env python3
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The OTBN disassembler. See docs/tools.md."""

import sys

from otbn_tools.objdump import main

if __name__ == "__main__":
    sys.exit(main())
