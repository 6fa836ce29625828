# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""`otbn-pqc mldsa`."""

import argparse
import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from otbn_pqc.cli import key_options, keygen
from otbn_pqc.cli.common import Exit, Subcommands, add_command, progress_bar
from otbn_pqc.errors import InputError
from otbn_pqc.files import (
    Output,
    check_destinations,
    from_hex,
    naming,
    open_input,
    write_outputs,
)
from otbn_pqc.messages import PRE_HASHES, Digest, Message, Mu
from otbn_pqc.parameters import Family

_BLOCK_SIZE = 16 << 10


def _hex_argument(text: str) -> bytes:
    try:
        return from_hex(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _add_message(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "message", type=Path, help="a file, taken byte for byte, or - for standard input"
    )
    context = parser.add_mutually_exclusive_group()
    context.add_argument(
        "--context", type=os.fsencode, metavar="TEXT", help="a context string of up to 255 bytes"
    )
    context.add_argument(
        "--context-hex", dest="context", type=_hex_argument, metavar="HEX", help="the same, in hex"
    )
    parser.set_defaults(context=b"")
    form = parser.add_mutually_exclusive_group()
    form.add_argument(
        "--prehash",
        type=str.upper,
        choices=PRE_HASHES,
        metavar="HASH",
        help=f"use HashML-DSA, with one of {', '.join(PRE_HASHES)}",
    )
    form.add_argument("--mu", action="store_true", help="the message file is mu, raw or in hex")


def add_to(subcommands: Subcommands) -> None:
    summary = "ML-DSA key generation, signing and verification"
    operations = keygen.add_family(subcommands, "mldsa", Family.ML_DSA, summary)

    sign = add_command(operations, "sign", "sign a message", _sign)
    key_options.add_key(sign, "private")
    key_options.add_file(sign, "--signature", "where to write the signature")
    key_options.add_format(sign)
    sign.add_argument("--deterministic", action="store_true", help="use no fresh randomness")
    _add_message(sign)

    summary = "verify a signature: exit with 0 if it is valid, 1 if it is not, and 2 on an error"
    verify = add_command(operations, "verify", summary, _verify, writes=False)
    key_options.add_key(verify, "public")
    key_options.add_file(verify, "--signature", "the signature, raw or in hex")
    _add_message(verify)


def _blocks(path: Path, file: BinaryIO) -> Iterator[bytes]:
    with naming(path), progress_bar(os.fstat(file.fileno()).st_size or None, "B") as bar:
        while block := file.read(_BLOCK_SIZE):
            yield block
            bar.update(len(block))


@contextlib.contextmanager
def _message(options: argparse.Namespace) -> Iterator[Message]:
    path = options.message
    if options.mu:
        value = key_options.read_bytes(path)
        with naming(path):
            mu = Mu(value)
        yield mu
        return
    with naming(path):
        file = open_input(path)
    with file:
        blocks = _blocks(path, file)
        yield Digest.of(options.prehash, blocks) if options.prehash else blocks


def _sign(options: argparse.Namespace) -> Exit:
    key = key_options.read_private_key(options)
    check_destinations([options.signature], [options.private, options.message], options.force)
    with _message(options) as message, key_options.open_otbn(options) as otbn:
        key_options.check_key(otbn, key, options.private)
        signature = otbn.sign(
            key, message, context=options.context, deterministic=options.deterministic
        )
    output = Output(options.signature, key_options.formatted(options, signature))
    write_outputs([output], options.force)
    return Exit.OK


def _verify(options: argparse.Namespace) -> Exit:
    key = key_options.read_public_key(options)
    signature = key_options.read_bytes(options.signature)
    with _message(options) as message, key_options.open_otbn(options) as otbn:
        valid = otbn.verify(key, message, signature=signature, context=options.context)
    verdict = f"{'valid' if valid else 'INVALID'} {key.parameters} signature"
    if len(signature) != key.parameters.output_size:
        verdict += f": it has {len(signature)} bytes, not {key.parameters.output_size}"
    print(f"{options.signature}: {verdict}")
    return Exit.OK if valid else Exit.NEGATIVE
