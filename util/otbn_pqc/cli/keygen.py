# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""`otbn-pqc mlkem keygen` and `otbn-pqc mldsa keygen`."""

import argparse
import dataclasses
from pathlib import Path

from otbn_pqc.cli.common import Exit, Subcommands, add_command, add_parser
from otbn_pqc.cli.key_options import add_file, open_otbn
from otbn_pqc.errors import InputError
from otbn_pqc.files import (
    Output,
    check_destinations,
    naming,
    raw_or_hex,
    read_limited,
    write_outputs,
)
from otbn_pqc.keyfile import FORMATS, dump_key
from otbn_pqc.keys import PrivateKey
from otbn_pqc.parameters import Family, parameter_set, sets_of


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
