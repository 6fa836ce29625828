#!/usr/bin/env python3
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Check a program's use of the call stack. See docs/checks.md."""

from otbn_tools.launch import launch

if __name__ == "__main__":
    launch("otbn_tools.checks.call_stack")
