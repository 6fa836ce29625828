# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""What every command does about errors, signals, its standard streams and its output files."""

import argparse
import contextlib
import io
import os
import signal
import stat
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TextIO

from otbn_tools.errors import ToolError
from otbn_tools.processes import Interrupted, signals_unwind


class Last(argparse.Action):
    """For a flag with one value. A later one replaces it, and an empty one is none; both warn."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: Any,
        option_string: str | None = None,
    ) -> None:
        if values == "":
            self._warn(parser, "is empty, and is ignored")
            return
        if getattr(namespace, self.dest) not in (None, values):
            self.repeated(parser, values)
        setattr(namespace, self.dest, values)

    def repeated(self, parser: argparse.ArgumentParser, value: object) -> None:
        self._warn(parser, f"is given twice; only {value} counts")

    def _warn(self, parser: argparse.ArgumentParser, text: str) -> None:
        with contextlib.suppress(OSError):
            print(f"{parser.prog}: warning: {self.option_strings[0]} {text}", file=sys.stderr)


def _prepare_streams() -> None:
    """Put a stream that fails on use in the place of each that the caller has closed.

    Python would drop what is printed, or print errors on standard output, and the next file to be
    opened would take the stream's number.
    """
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            unusable = os.open(os.devnull, os.O_WRONLY if mode == "r" else os.O_RDONLY)
            os.set_inheritable(unusable, True)
            setattr(sys, name, open(unusable, mode, closefd=False))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def _flush_streams() -> OSError | None:
    """Drop what a stream cannot take, or Python would try again at exit, and exit with 120."""
    failure = None
    for stream, name in ((sys.stdout, "standard output"), (sys.stderr, "standard error")):
        try:
            stream.flush()
        except OSError as error:
            failure = failure or OSError(error.errno, error.strerror, name)
            with open(os.devnull, "w") as nowhere:
                os.dup2(nowhere.fileno(), stream.fileno())
    return failure


def pass_on(output: str, stream: TextIO) -> None:
    """Write what another program printed. Unbuffered, even an empty write fails on a bad stream."""
    if output:
        stream.write(output)


def _report(prefix: str, error: Exception) -> None:
    if isinstance(error, BrokenPipeError):  # the reader has seen enough
        return
    named = isinstance(error, OSError) and error.filename and f"{error.filename}: {error.strerror}"
    with contextlib.suppress(OSError):
        print(f"{prefix}{named or error}", file=sys.stderr)


def run_command(
    main: Callable[[], int],
    *,
    errors: tuple[type[Exception], ...] = (),
    prefix: str = "",
    failure: int = 1,
) -> int:
    """Run a command's main function, which also parses its flags, and return its exit status.

    A ToolError, an OSError or one of `errors` becomes a message after `prefix` and the status
    `failure`, and so does output that cannot be written. A signal unwinds, and gives 128 plus its
    number. A usage error leaves as argparse's SystemExit.
    """
    _prepare_streams()
    reported: tuple[type[Exception], ...] = (ToolError, OSError, *errors)
    exiting = False
    try:
        with signals_unwind():
            status = main()
    except SystemExit as request:
        if not isinstance(request.code, int):
            raise
        status, exiting = request.code, True
    except KeyboardInterrupt as interrupt:
        status = interrupt.status if isinstance(interrupt, Interrupted) else 128 + signal.SIGINT
    except reported as error:
        _report(prefix, error)
        _flush_streams()
        return failure
    if unwritten := _flush_streams():
        _report(prefix, unwritten)
        _flush_streams()
        status = max(status, failure)
    if exiting:
        sys.exit(status)
    return status


def file_identity(path: str | Path) -> object:
    """A value that is equal for two names of one file, whether or not that exists yet.

    It is None for a device or a pipe, where one writer does not overwrite another.
    """
    try:
        found = os.stat(path)
    except OSError:
        return os.path.realpath(path)
    return (found.st_dev, found.st_ino) if stat.S_ISREG(found.st_mode) else None


def check_outputs(outputs: Iterable[str | Path], inputs: Iterable[str | Path] = ()) -> None:
    """Refuse an output that is an input or another output, under any name."""
    taken = {file_identity(path): f"the input {path}" for path in inputs}
    for path in outputs:
        identity = file_identity(path)
        if identity is not None and identity in taken:
            raise ToolError(f"{path}: this output would overwrite {taken[identity]}")
        taken[identity] = f"the output {path}"
