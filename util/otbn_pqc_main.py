# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""`otbn-pqc` under Bazel. Unlike `python -m`, this heeds Ctrl-C before it imports the package."""

from otbn_tools.launch import launch

if __name__ == "__main__":
    launch("otbn_pqc.cli.main")
