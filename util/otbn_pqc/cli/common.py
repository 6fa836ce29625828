# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What the subcommands share: exit codes, options and progress bars."""

import argparse
import contextlib
import enum
import os
import sys
import threading
from collections.abc import Callable, Iterator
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


def stderr_works() -> bool:
    """Progress and warnings are left out if it is closed or full, since the work needs neither."""
    try:
        os.write(2, b"")
    except OSError:
        return False
    return True


@contextlib.contextmanager
def progress_bar(total: float | None, unit: str) -> Iterator["tqdm[NoReturn]"]:
    """Yield a bar on stderr that stays hidden for quick jobs, and is sparing in a log.

    Its clock runs on between updates. With the unit "", it shows only the share that is done.
    """
    if not stderr_works():
        yield tqdm(disable=True)
        return
    interval = 0.1 if sys.stderr.isatty() else 2
    bar = tqdm(
        total=total,
        unit=unit,
        unit_scale=unit == "B",
        bar_format=None if unit else "{l_bar}{bar}| [{elapsed}<{remaining}]",
        leave=False,
        delay=0.5,
        mininterval=interval,
        miniters=0,
        smoothing=0,
    )
    done = threading.Event()

    def tick() -> None:
        with contextlib.suppress(OSError):
            while not done.wait(max(interval, 1)):
                bar.update(0)

    clock = threading.Thread(target=tick, daemon=True)
    with bar:
        clock.start()
        try:
            yield bar
        finally:
            done.set()
            clock.join()
