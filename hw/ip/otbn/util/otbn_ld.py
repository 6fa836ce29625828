#!/usr/bin/env python3
# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The OTBN linker. See docs/tools.md."""

from otbn_tools.launch import launch


def main(argv: list[str]) -> int:
    """For OpenTitan's otbn_build.py, which calls this with a program's name in `argv[0]`."""
    from otbn_tools import linker

    return linker.main(argv[1:])


if __name__ == "__main__":
    launch("otbn_tools.linker")
