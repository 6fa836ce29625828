# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The error that the tools report to their users, and how a command reports it."""

import io
import sys
from collections.abc import Callable


class ToolError(Exception):
    """Bad input or a failed step. The message is complete and fit to print."""


def escape_on_stdout() -> None:
    """Print a name that is not in the terminal's encoding with escapes, as stderr does."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def run_command(main: Callable[[], int]) -> int:
    """Run a command's main function, turning a user's error into a message and status 1."""
    escape_on_stdout()
    try:
        return main()
    except ToolError as error:
        print(error, file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        pass
    except OSError as error:
        print(f"{error.filename}: {error.strerror}" if error.filename else error, file=sys.stderr)
    return 1
