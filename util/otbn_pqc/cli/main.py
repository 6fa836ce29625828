# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The entry point of `otbn-pqc`."""

import argparse
import signal
import sys
import traceback
from collections.abc import Sequence

import otbn_pqc
from otbn_pqc.cli import acvp, bench, mldsa, mlkem
from otbn_pqc.cli.common import WARNING, Exit
from otbn_tools.errors import escape_on_stdout


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="otbn-pqc",
        description="ML-KEM and ML-DSA on an OTBN with a post-quantum extension.",
        epilog=f"{WARNING} Exit status: 1 for an invalid signature or a mismatch, 2 for an error.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {otbn_pqc.__version__}")
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (mlkem, mldsa, acvp, bench):
        command.add_to(subcommands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    escape_on_stdout()
    # Unwind, so that no worker, model or half-written file is left behind.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(Exit.TERMINATED))
    try:
        return int(options.run(options))
    except (otbn_pqc.Error, OSError) as error:
        print(f"otbn-pqc: {error}", file=sys.stderr)
        return Exit.ERROR
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except Exception:
        # Python's own status for a crash is 1, which would read as a verdict.
        traceback.print_exc()
        return Exit.ERROR
