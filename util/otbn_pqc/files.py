# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Reading the files that users bring, and writing files without harming any."""

import contextlib
import json
import os
import re
import secrets
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple, TextIO

from otbn_pqc.errors import InputError

# Keys, ciphertexts and signatures are a hundred times smaller.
MAX_SMALL_FILE = 1 << 20
STANDARD_STREAM = Path("-")


@contextlib.contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turn input and system errors into an InputError that begins with the file's name."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _bytes_of(stream: TextIO | None) -> BinaryIO:
    """Return the bytes beneath a standard stream, which is None if the caller has closed it."""
    if stream is None:
        raise InputError("the stream is closed")
    return stream.buffer


def open_input(path: Path) -> BinaryIO:
    """Open a file, or standard input. Closing that keeps a second input from finding it empty."""
    file = _bytes_of(sys.stdin) if path == STANDARD_STREAM else path.open("rb")
    if file.closed:
        raise InputError("only one input can be standard input")
    return file


def read_limited(path: Path, limit: int = MAX_SMALL_FILE) -> bytes:
    """Return a file's bytes, refusing an empty one or one longer than `limit`."""
    with open_input(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"the file is larger than the limit of {limit >> 20} MiB")
    if not data:
        raise InputError("the file is empty")
    return data


def as_text(data: bytes) -> str:
    """Decode UTF-8 or UTF-16, with or without a byte order mark."""
    return data.decode(json.detect_encoding(data), errors="replace")


def from_hex(text: str) -> bytes:
    """Decode hex in either case, with any white space, colons, or 0x in front."""
    digits = re.sub(r"^\s*0[xX]|[\s:]", "", text)
    # The character is not shown, since it may be part of a secret.
    if wrong := re.search(r"[^0-9A-Fa-f]", digits):
        raise InputError(f"not hex: the character after {wrong.start()} digits is no hex digit")
    if len(digits) % 2:
        raise InputError(f"not hex: {len(digits)} digits are not a whole number of bytes")
    return bytes.fromhex(digits)


def raw_or_hex(data: bytes) -> bytes:
    """Return the bytes that a file stands for: text must be hex, and anything else is raw.

    32 random bytes, the shortest thing read this way, are text once in 2^43 times.
    """
    text = as_text(data)
    visible = "".join(text.split())
    return from_hex(text) if visible.isascii() and visible.isprintable() else data


def to_hex(data: bytes) -> bytes:
    return f"{data.hex()}\n".encode()


class Output(NamedTuple):
    path: Path
    data: bytes
    private: bool = False


def check_destinations(paths: Sequence[Path], inputs: Iterable[Path], force: bool) -> None:
    """Raise InputError if writing `paths` would fail, or would lose something."""
    taken = {os.path.realpath(path): "an input" for path in inputs if path != STANDARD_STREAM}
    for path in paths:
        with naming(path):
            place = str(path) if path == STANDARD_STREAM else os.path.realpath(path)
            if place in taken:
                raise InputError(f"this output is also {taken[place]}")
            taken[place] = "another output"
            if path == STANDARD_STREAM:
                _bytes_of(sys.stdout)
                continue
            with contextlib.suppress(FileNotFoundError):
                if not stat.S_ISREG(path.stat().st_mode):
                    raise InputError("not a regular file; - stands for standard output")
                if not force:
                    raise InputError("the file exists; --force replaces it")
            folder = Path(place).parent
            if not folder.is_dir():
                raise InputError("its folder does not exist")
            if not os.access(folder, os.W_OK):
                raise InputError("its folder cannot be written to")


def _stage(output: Output, cleanup: contextlib.ExitStack) -> Path:
    """Write an output beside its destination, under a name that `cleanup` removes."""
    staged = output.path.resolve().with_name(f".otbn-pqc-{secrets.token_hex(8)}")
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
    with open(os.open(staged, flags, 0o600 if output.private else 0o666), "wb") as file:
        cleanup.callback(staged.unlink, missing_ok=True)
        file.write(output.data)
        file.flush()
        os.fsync(file.fileno())
    return staged


def write_outputs(outputs: Sequence[Output], force: bool) -> None:
    """Write every output in full before any takes its name. Private ones get mode 0600."""
    with contextlib.ExitStack() as cleanup:
        staged = {}
        for output in outputs:
            with naming(output.path):
                if output.path != STANDARD_STREAM:
                    staged[output.path] = _stage(output, cleanup)
        check_destinations([output.path for output in outputs], (), force)
        # Standard output can still fail, so it goes before any file is replaced.
        for output in outputs:
            if output.path == STANDARD_STREAM:
                with naming(output.path):
                    sys.stdout.buffer.write(output.data)
                    sys.stdout.buffer.flush()
        for path, file in staged.items():
            with naming(path):
                file.replace(path.resolve())
