# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""`otbn-pqc mlkem keygen` and `otbn-pqc mldsa keygen`."""

import argparse
import dataclasses

from otbn_pqc.cli.common import Exit, Subcommands, add_command, add_parser
from otbn_pqc.cli.key_options import add_file, open_otbn, read_bytes
from otbn_pqc.errors import InputError
from otbn_pqc.files import (
    Output,
    check_destinations,
    file_argument,
    naming,
    write_outputs,
)
from otbn_pqc.keyfile import FORMATS, dump_key
from otbn_pqc.keys import check_size
from otbn_pqc.parameters import Family, parameter_set, sets_of


def add_family(subcommands: Subcommands, name: str, family: Family, summary: str) -> Subcommands:
    """Add a family's command with its `keygen`, and return where its other operations go."""
    parser = add_parser(subcommands, name, summary)
    parser.set_defaults(family=family)
    operations = parser.add_subparsers(required=True, metavar="OPERATION")

    keygen = add_command(operations, "keygen", "generate a key pair", _keygen)
    add_file(keygen, "--private", "where to write the private key")
    add_file(keygen, "--public", "where to write the public key")
    names = ", ".join(parameters.name for parameters in sets_of(family))
    usual = sets_of(family)[1].name
    keygen.add_argument(
        "--set",
        default=usual,
        metavar="NAME",
        help=f"{names}, or the end of that (default: {usual})",
    )
    keygen.add_argument(
        "--seed",
        type=file_argument,
        metavar="FILE",
        help="a raw or hex seed, in place of a fresh one",
    )
    keygen.add_argument("--format", choices=FORMATS, default="pem", help="default: pem")
    keygen.set_defaults(private_form=None)
    if family is not Family.SLH_DSA:  # whose files have one form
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
        seed = read_bytes(options.seed)
        with naming(options.seed):
            check_size(f"an {parameters} seed", seed, parameters.seed_size)
    inputs = [options.seed] if options.seed else []
    check_destinations([options.private, options.public], inputs, options.force)
    with open_otbn(options, parameters) as otbn:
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
