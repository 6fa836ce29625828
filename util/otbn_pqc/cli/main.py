# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The entry point of `otbn-pqc`."""

import argparse
import sys
import traceback
import warnings
from collections.abc import Sequence

import otbn_pqc
from otbn_pqc.cli import acvp, bench, key, mlkem, signatures
from otbn_pqc.cli.common import WARNING, Exit, stderr_works
from otbn_tools.command import run_command


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="otbn-pqc",
        description="ML-KEM, ML-DSA and SLH-DSA on an OTBN with a post-quantum extension.",
        epilog=f"{WARNING} Exit status: 1 for an invalid signature or a mismatch, 2 for an error.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {otbn_pqc.__version__}")
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (mlkem, signatures, key, acvp, bench):
        command.add_to(subcommands)
    return parser


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    if stderr_works():
        print(f"otbn-pqc: warning: {message}", file=sys.stderr)


def _run(arguments: Sequence[str] | None) -> int:
    options = _parser().parse_args(arguments)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", otbn_pqc.WeakHashWarning)
            warnings.showwarning = _show_warning
            return int(options.run(options))
    except (otbn_pqc.Error, OSError):
        raise
    except Exception:
        # Python's own status for a crash is 1, which would read as a verdict.
        traceback.print_exc()
        return Exit.ERROR


def main(arguments: Sequence[str] | None = None) -> int:
    return run_command(
        lambda: _run(arguments), errors=(otbn_pqc.Error,), prefix="otbn-pqc: ", failure=Exit.ERROR
    )
