#!/usr/bin/env python3
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Rewrite the files that are generated from otbn.hjson."""

from pathlib import Path

from otbn_reggen.outputs import main

if __name__ == "__main__":
    main(Path(__file__).resolve().parents[4])
