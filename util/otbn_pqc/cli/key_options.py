# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What `mlkem` and `mldsa` share: the options that name files, and reading those."""

import argparse
from pathlib import Path

from otbn_pqc.device import Otbn
from otbn_pqc.errors import InputError
from otbn_pqc.files import (
    naming,
    raw_or_hex,
    read_limited,
    to_hex,
)
from otbn_pqc.keyfile import load_private_key, load_public_key
from otbn_pqc.keys import PrivateKey, PublicKey
from otbn_pqc.parameters import Family, ParameterSet, parameter_set


def add_file(parser: argparse.ArgumentParser, option: str, summary: str) -> None:
    parser.add_argument(option, type=Path, required=True, metavar="FILE", help=summary)


def add_key(parser: argparse.ArgumentParser, kind: str) -> None:
    """Add --public or --private, as an input."""
    add_file(parser, f"--{kind}", f"the {kind} key, as PEM, DER, raw bytes or hex")
    parser.add_argument(
        "--set",
        metavar="NAME",
        help="the parameter set that the key must have; only a bare seed needs it",
    )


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


def _named_set(options: argparse.Namespace) -> ParameterSet | None:
    return None if options.set is None else parameter_set(options.set, options.family)


def _check_family(key: PublicKey | PrivateKey, family: Family) -> None:
    if key.parameters.family is not family:
        raise InputError(f"the key is for {key.parameters}, not {family.value}")


def read_public_key(options: argparse.Namespace) -> PublicKey:
    parameters = _named_set(options)
    with naming(options.public):
        key = load_public_key(read_limited(options.public), parameters)
        _check_family(key, options.family)
    return key


def read_private_key(options: argparse.Namespace) -> PrivateKey:
    parameters = _named_set(options)
    with naming(options.private):
        key = load_private_key(read_limited(options.private), parameters)
        _check_family(key, options.family)
    return key


def check_key(otbn: Otbn, key: PublicKey | PrivateKey, path: Path) -> None:
    """Have OTBN check a key that came from a file."""
    if not otbn.check_key(key):
        mixed = isinstance(key, PrivateKey) and key.seed is not None
        cause = "its seed and its expanded key disagree" if mixed else "it fails the key check"
        raise InputError(f"{path}: the {key.parameters} key is damaged: {cause}")


def open_otbn(options: argparse.Namespace) -> Otbn:
    return Otbn(options.backend, checkout=options.checkout)
