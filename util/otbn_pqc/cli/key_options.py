# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What `mlkem` and `mldsa` share: the options that name files, and reading those."""

import argparse
import contextlib
from collections.abc import Iterator
from pathlib import Path

from otbn_pqc.cli.common import Subcommands, progress_bar
from otbn_pqc.device import Otbn
from otbn_pqc.errors import DamagedKeyError, InputError
from otbn_pqc.files import file_argument, naming, read_limited
from otbn_pqc.keyfile import load_private_key, load_public_key
from otbn_pqc.keys import PrivateKey, PublicKey
from otbn_pqc.parameters import Family, ParameterSet, parameter_set
from otbn_pqc.splitting import SplittingOtbn
from otbn_pqc.text import raw_or_hex, to_hex
from otbn_tools.command import Last


def add_file(parser: argparse.ArgumentParser, option: str, summary: str) -> None:
    parser.add_argument(
        option, action=Last, type=file_argument, required=True, metavar="FILE", help=summary
    )


def add_key(parser: argparse.ArgumentParser, kind: str) -> None:
    """Add --public or --private, as an input."""
    others = ", or a certificate or a request for one" if kind == "public" else ""
    add_file(parser, f"--{kind}", f"the {kind} key, as PEM, DER, raw bytes or hex{others}")
    add_set(parser)


def add_set(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        metavar="NAME",
        help="the parameter set that the key must have; a raw seed or SLH-DSA key needs it",
    )


def add_masked(operations: Subcommands) -> None:
    """Add --masked to each of a family's operations."""
    for name, parser in operations.choices.items():
        summary = "run the masked application; the files' secrets are split and joined unprotected"
        if name == "verify":
            summary = "changes nothing: verification has no secret"
        parser.add_argument("--masked", action="store_true", help=summary)


def add_format(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format", choices=("raw", "hex"), default="raw", help="of the output (default: raw)"
    )


def formatted(options: argparse.Namespace, data: bytes) -> bytes:
    return to_hex(data) if options.format == "hex" else data


def read_bytes(path: Path) -> bytes:
    """Read a ciphertext, a signature or mu, raw or in hex."""
    with naming(path):
        return raw_or_hex(read_limited(path))


def named_set(options: argparse.Namespace) -> ParameterSet | None:
    return None if options.set is None else parameter_set(options.set, options.family)


def _check_family(key: PublicKey | PrivateKey, family: Family | None) -> None:
    if family and key.parameters.family is not family:
        raise InputError(f"the key is for {key.parameters}, not {family.value}")


def read_public_key(options: argparse.Namespace) -> PublicKey:
    parameters = named_set(options)
    with naming(options.public):
        key = load_public_key(read_limited(options.public), parameters)
        _check_family(key, options.family)
    return key


def read_private_key(options: argparse.Namespace) -> PrivateKey:
    parameters = named_set(options)
    with naming(options.private):
        key = load_private_key(read_limited(options.private), parameters)
        _check_family(key, options.family)
    return key


def sound_public_key(otbn: Otbn, key: PublicKey | PrivateKey) -> PublicKey:
    """Return a key's public half, or raise DamagedKeyError with the cause."""
    if isinstance(key, PrivateKey):
        return otbn.public_key(key)
    if not otbn.check_key(key):
        raise DamagedKeyError(f"the {key.parameters} key is damaged: it fails the key check")
    return key


def check_key(otbn: Otbn, key: PublicKey | PrivateKey, path: Path) -> None:
    """Have OTBN check a key that came from a file."""
    with naming(path):
        sound_public_key(otbn, key)


@contextlib.contextmanager
def open_otbn(options: argparse.Namespace, private: ParameterSet | None = None) -> Iterator[Otbn]:
    """Start the backend. Work on a `private` key of SLH-DSA is long, and shows its progress."""
    bar = None

    def show(share: float) -> None:
        if bar is not None:
            bar.update(share - bar.n)

    with contextlib.ExitStack() as stack:
        start = SplittingOtbn if getattr(options, "masked", False) else Otbn
        otbn = stack.enter_context(start(options.backend, checkout=options.checkout, progress=show))
        if private and private.family is Family.SLH_DSA:
            bar = stack.enter_context(progress_bar(1, ""))
        yield otbn
