# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""`otbn-pqc mldsa` and `otbn-pqc slhdsa`."""

import argparse
import contextlib
import os
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import BinaryIO

from otbn_pqc.cli import key_options, keygen
from otbn_pqc.cli.common import Exit, Subcommands, add_command, progress_bar
from otbn_pqc.errors import DamagedKeyError, InputError
from otbn_pqc.files import (
    Output,
    check_destinations,
    check_sources,
    file_argument,
    naming,
    open_input,
    write_outputs,
)
from otbn_pqc.layouts import NOT_MASKED
from otbn_pqc.messages import PRE_HASHES, Digest, Message, Mu
from otbn_pqc.parameters import Family
from otbn_pqc.text import from_hex

_BLOCK_SIZE = 16 << 10


def _hex_argument(text: str) -> bytes:
    try:
        return from_hex(text)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _add_message(parser: argparse.ArgumentParser, family: Family) -> None:
    parser.add_argument(
        "message", type=file_argument, help="a file, taken byte for byte, or - for standard input"
    )
    context = parser.add_mutually_exclusive_group()
    context.add_argument(
        "--context", type=os.fsencode, metavar="TEXT", help="a context string of up to 255 bytes"
    )
    context.add_argument(
        "--context-hex", dest="context", type=_hex_argument, metavar="HEX", help="the same, in hex"
    )
    parser.set_defaults(context=b"", mu=False)
    form = parser.add_mutually_exclusive_group()
    form.add_argument(
        "--prehash",
        type=str.upper,
        choices=PRE_HASHES,
        metavar="HASH",
        help=f"use Hash{family.value}, with one of {', '.join(PRE_HASHES)}",
    )
    if family is Family.ML_DSA:
        form.add_argument("--mu", action="store_true", help="the message file is mu, raw or in hex")


def _add_family(subcommands: Subcommands, name: str, family: Family) -> Subcommands:
    summary = f"{family.value} key generation, signing and verification"
    operations = keygen.add_family(subcommands, name, family, summary)

    sign = add_command(operations, "sign", "sign a message", _sign)
    key_options.add_key(sign, "private")
    key_options.add_file(sign, "--signature", "where to write the signature")
    key_options.add_format(sign)
    sign.add_argument("--deterministic", action="store_true", help="use no fresh randomness")
    sign.set_defaults(twice=False)
    if family is Family.SLH_DSA:
        sign.add_argument(
            "--twice", action="store_true", help="detect faults, by computing each root twice"
        )
    _add_message(sign, family)

    summary = "verify a signature: exit with 0 if it is valid, 1 if it is not, and 2 on an error"
    verify = add_command(operations, "verify", summary, _verify, writes=False)
    key_options.add_key(verify, "public")
    key_options.add_file(verify, "--signature", "the signature, raw or in hex")
    _add_message(verify, family)
    return operations


def _refuse_masking(_: argparse.Namespace) -> Exit:
    raise InputError(f"--masked: {NOT_MASKED}")


def add_to(subcommands: Subcommands) -> None:
    key_options.add_masked(_add_family(subcommands, "mldsa", Family.ML_DSA))
    for operation in _add_family(subcommands, "slhdsa", Family.SLH_DSA).choices.values():
        operation.add_argument(
            "--masked",
            action="store_const",
            dest="run",
            const=_refuse_masking,
            default=operation.get_default("run"),
            help="refused: SLH-DSA is not masked",
        )


def _blocks(path: Path, file: BinaryIO) -> Generator[bytes, None, None]:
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
    with file, contextlib.closing(_blocks(path, file)) as blocks:
        yield Digest.of(options.prehash, blocks) if options.prehash else blocks


def _sign(options: argparse.Namespace) -> Exit:
    check_sources([options.private, options.message])
    key = key_options.read_private_key(options)
    check_destinations([options.signature], [options.private, options.message], options.force)
    with _message(options) as message, key_options.open_otbn(options, key.parameters) as otbn:
        # SLH-DSA's signing arrives at the public key anyway, and checks it.
        if options.family is Family.ML_DSA or key.stated_public:
            key_options.check_key(otbn, key, options.private)
        try:
            signature = otbn.sign(
                key,
                message,
                context=options.context,
                deterministic=options.deterministic,
                twice=options.twice,
            )
        except DamagedKeyError as error:
            raise InputError(f"{options.private}: {error}") from None
    output = Output(options.signature, key_options.formatted(options, signature))
    write_outputs([output], options.force)
    return Exit.OK


def _verify(options: argparse.Namespace) -> Exit:
    check_sources([options.public, options.signature, options.message])
    key = key_options.read_public_key(options)
    signature = key_options.read_bytes(options.signature)
    with _message(options) as message, key_options.open_otbn(options) as otbn:
        valid = otbn.verify(key, message, signature=signature, context=options.context)
    verdict = f"{'valid' if valid else 'INVALID'} {key.parameters} signature"
    if len(signature) != key.parameters.output_size:
        verdict += f": it has {len(signature)} bytes, not {key.parameters.output_size}"
    print(f"{options.signature}: {verdict}")
    return Exit.OK if valid else Exit.NEGATIVE
