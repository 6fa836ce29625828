# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""`python -m otbn_pqc` is the `otbn-pqc` command."""

import sys

from otbn_pqc.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
