# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The error that the tools report to their users, and how a command reports it."""

import sys
from collections.abc import Callable


class ToolError(Exception):
    """Bad input or a failed step. The message is complete and fit to print."""


def run_command(main: Callable[[], int]) -> int:
    """Run a command's main function, turning a user's error into a message and status 1."""
    try:
        return main()
    except ToolError as error:
        print(error, file=sys.stderr)
    except BrokenPipeError:
        pass
    except OSError as error:
        print(f"{error.filename}: {error.strerror}" if error.filename else error, file=sys.stderr)
    return 1
