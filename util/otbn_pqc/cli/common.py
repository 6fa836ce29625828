# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What the subcommands share: exit codes, options and progress bars."""

import argparse
import enum
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from tqdm import tqdm

from otbn_pqc import backends

if TYPE_CHECKING:
    Subcommands = argparse._SubParsersAction[argparse.ArgumentParser]
else:
    Subcommands = Any

WARNING = "A simulator is no place for production keys: use this for tests and evaluation only."


class Exit(enum.IntEnum):
    OK = 0
    # An invalid signature, or an output that is not the expected one.
    NEGATIVE = 1
    ERROR = 2
    # As a shell reports SIGINT and SIGTERM.
    INTERRUPTED = 130
    TERMINATED = 143


def add_parser(subcommands: Subcommands, name: str, summary: str) -> argparse.ArgumentParser:
    # With abbreviations, each new flag could break a script that had shortened an old one.
    return subcommands.add_parser(
        name, help=summary, description=summary, epilog=WARNING, allow_abbrev=False
    )


def add_command(
    subcommands: Subcommands,
    name: str,
    summary: str,
    run: Callable[[argparse.Namespace], Exit],
    *,
    writes: bool = True,
) -> argparse.ArgumentParser:
    """Add a subcommand with the common options."""
    parser = add_parser(subcommands, name, summary)
    parser.set_defaults(run=run)
    group = parser.add_argument_group("common options")
    group.add_argument(
        "--backend",
        choices=backends.NAMES,
        default="sim",
        help="sim, the Python simulator, or soc, Ibex and the RTL (default: %(default)s)",
    )
    group.add_argument("--checkout", type=Path, metavar="DIR", help="the checkout to build soc in")
    if writes:
        group.add_argument("--force", action="store_true", help="replace output files that exist")
    return parser


def progress_bar(total: int | None, unit: str) -> "tqdm[NoReturn]":
    """Return a bar on stderr that stays hidden for quick jobs, and is sparing in a log."""
    if sys.stderr is None:
        return tqdm(disable=True)
    on_terminal = sys.stderr.isatty()
    return tqdm(
        total=total,
        unit=unit,
        unit_scale=unit == "B",
        leave=False,
        delay=0.5,
        mininterval=0.1 if on_terminal else 2,
    )
