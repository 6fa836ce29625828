# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""`otbn-pqc mlkem`."""

import argparse

from otbn_pqc.cli import key_options, keygen
from otbn_pqc.cli.common import Exit, Subcommands, add_command
from otbn_pqc.files import Output, check_destinations, check_sources, naming, write_outputs
from otbn_pqc.parameters import Family


def add_to(subcommands: Subcommands) -> None:
    summary = "ML-KEM key generation, encapsulation and decapsulation"
    operations = keygen.add_family(subcommands, "mlkem", Family.ML_KEM, summary)

    encaps = add_command(operations, "encaps", "make a shared secret and its ciphertext", _encaps)
    key_options.add_key(encaps, "public")
    key_options.add_file(encaps, "--ciphertext", "where to write the ciphertext")

    decaps = add_command(operations, "decaps", "recover a shared secret", _decaps)
    key_options.add_key(decaps, "private")
    key_options.add_file(decaps, "--ciphertext", "the ciphertext, raw or in hex")

    for parser in (encaps, decaps):
        key_options.add_file(parser, "--secret", "where to write the shared secret")
        key_options.add_format(parser)
    key_options.add_masked(operations)


def _encaps(options: argparse.Namespace) -> Exit:
    key = key_options.read_public_key(options)
    check_destinations([options.ciphertext, options.secret], [options.public], options.force)
    with key_options.open_otbn(options) as otbn:
        key_options.check_key(otbn, key, options.public)
        sent = otbn.encapsulate(key)
    outputs = [
        Output(options.secret, key_options.formatted(options, sent.shared_secret), private=True),
        Output(options.ciphertext, key_options.formatted(options, sent.ciphertext)),
    ]
    write_outputs(outputs, options.force)
    return Exit.OK


def _decaps(options: argparse.Namespace) -> Exit:
    check_sources([options.private, options.ciphertext])
    key = key_options.read_private_key(options)
    ciphertext = key_options.read_bytes(options.ciphertext)
    check_destinations([options.secret], [options.private, options.ciphertext], options.force)
    with key_options.open_otbn(options) as otbn:
        key_options.check_key(otbn, key, options.private)
        with naming(options.ciphertext):
            secret = otbn.decapsulate(key, ciphertext)
    output = Output(options.secret, key_options.formatted(options, secret), private=True)
    write_outputs([output], options.force)
    return Exit.OK
