# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What `mlkem` and `mldsa` share: key generation, and the options that name files."""

import argparse
import dataclasses
from pathlib import Path

from otbn_pqc.cli.common import Exit, Subcommands, add_command, add_parser
from otbn_pqc.device import Otbn
from otbn_pqc.errors import InputError
from otbn_pqc.files import (
    Output,
    check_destinations,
    naming,
    raw_or_hex,
    read_limited,
    to_hex,
    write_outputs,
)
from otbn_pqc.keyfile import FORMATS, dump_key, load_private_key, load_public_key
from otbn_pqc.keys import PrivateKey, PublicKey
from otbn_pqc.parameters import Family, ParameterSet, parameter_set, sets_of


def add_family(subcommands: Subcommands, name: str, family: Family, summary: str) -> Subcommands:
    """Add `mlkem` or `mldsa` with its `keygen`, and return where its other operations go."""
    parser = add_parser(subcommands, name, summary)
    parser.set_defaults(family=family)
    operations = parser.add_subparsers(required=True, metavar="OPERATION")

    keygen = add_command(operations, "keygen", "generate a key pair", _keygen)
    add_file(keygen, "--private", "where to write the private key")
    add_file(keygen, "--public", "where to write the public key")
    names = ", ".join(parameters.name for parameters in sets_of(family))
    usual = sets_of(family)[1].name
    keygen.add_argument(
        "--set", default=usual, metavar="NAME", help=f"{names}, or its number (default: {usual})"
    )
    keygen.add_argument(
        "--seed", type=Path, metavar="FILE", help="a raw or hex seed, in place of a fresh one"
    )
    keygen.add_argument("--format", choices=FORMATS, default="pem", help="default: pem")
    keygen.add_argument(
        "--private-form",
        choices=("seed", "expanded", "both"),
        help="default: both in PEM and DER, expanded otherwise",
    )
    return operations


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


def _keygen(options: argparse.Namespace) -> Exit:
    parameters = parameter_set(options.set, options.family)
    if options.private_form == "both" and options.format in ("raw", "hex"):
        raise InputError("only PEM and DER can hold both forms of a private key")
    seed = None
    if options.seed:
        with naming(options.seed):
            seed = PrivateKey(parameters, raw_or_hex(read_limited(options.seed))).seed
    inputs = [options.seed] if options.seed else []
    check_destinations([options.private, options.public], inputs, options.force)
    with open_otbn(options) as otbn:
        pair = otbn.generate_key(parameters, seed)
    private = pair.private
    if options.private_form == "seed":
        private = dataclasses.replace(private, expanded=None)
    if options.private_form == "expanded":
        private = dataclasses.replace(private, seed=None)
    outputs = [
        Output(options.private, dump_key(private, options.format), private=True),
        Output(options.public, dump_key(pair.public, options.format)),
    ]
    write_outputs(outputs, options.force)
    return Exit.OK
