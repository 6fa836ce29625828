# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What the command lines of the simulator and of the test runner share."""

import argparse


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"expected a positive number, not {text!r}")
    return int(text)


def add_max_cycles(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument(
        "--max-cycles", type=positive, metavar="N", help="fail if the run is longer"
    )
