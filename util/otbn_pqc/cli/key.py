# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""`otbn-pqc key`: a private key's public key, and what a key file holds."""

import argparse
import hashlib
from pathlib import Path

from otbn_pqc.cli import key_options
from otbn_pqc.cli.common import Exit, Subcommands, add_command, add_parser
from otbn_pqc.errors import DamagedKeyError, InputError
from otbn_pqc.files import (
    Output,
    check_destinations,
    file_argument,
    naming,
    read_limited,
    write_outputs,
)
from otbn_pqc.keyfile import FORMATS, KeyFile, dump_key, read_key_file
from otbn_pqc.keys import SHARE_BITS, PrivateKey, PublicKey, SideloadedKey
from otbn_pqc.parameters import ParameterSet
from otbn_pqc.text import as_text, raw_or_hex

_SHARE_SIZE = SHARE_BITS // 8


def add_to(subcommands: Subcommands) -> None:
    parser = add_parser(subcommands, "key", "find a public key, or see what a key file holds")
    parser.set_defaults(family=None)
    operations = parser.add_subparsers(required=True, metavar="OPERATION")

    summary = "write the public key of a private key file, or of a sideloaded key"
    public = add_command(operations, "public", summary, _public)
    source = public.add_mutually_exclusive_group(required=True)
    source.add_argument("--private", type=file_argument, metavar="FILE", help="the private key")
    source.add_argument(
        "--sideload",
        type=file_argument,
        metavar="FILE",
        help=f"the key manager's key or both its shares, of {_SHARE_SIZE} bytes each, lowest byte "
        "first, raw or in hex; it needs --set",
    )
    key_options.add_set(public)
    key_options.add_file(public, "--public", "where to write the public key")
    public.add_argument("--format", choices=FORMATS, default="pem", help="default: pem")

    summary = "say what a key file holds, and check the key: exit with 1 if it is damaged"
    info = add_command(operations, "info", summary, _info, writes=False)
    info.add_argument("file", type=file_argument, help="a key, a certificate or a request for one")
    key_options.add_set(info)


def _read_sideloaded(path: Path, parameters: ParameterSet | None) -> SideloadedKey:
    if parameters is None:
        raise InputError("--sideload needs --set, since each set derives another key")
    with naming(path):
        contents = read_limited(path)
        data = raw_or_hex(contents)
        if data != contents and "x" in as_text(contents).lower():
            raise InputError("0x suggests a number, highest byte first; write bytes, lowest first")
        if len(data) not in (_SHARE_SIZE, 2 * _SHARE_SIZE):
            raise InputError(
                f"a sideload key has {_SHARE_SIZE} bytes, or {2 * _SHARE_SIZE} as two shares, "
                f"not {len(data)}"
            )
    second, first = divmod(int.from_bytes(data, "little"), 1 << SHARE_BITS)
    return SideloadedKey(parameters, (first, second))


def _public(options: argparse.Namespace) -> Exit:
    key: PrivateKey | SideloadedKey
    if options.private:
        key = key_options.read_private_key(options)
    else:
        key = _read_sideloaded(options.sideload, key_options.named_set(options))
    source = options.private or options.sideload
    check_destinations([options.public], [source], options.force)
    with key_options.open_otbn(options, key.parameters) as otbn, naming(source):
        public = otbn.public_key(key)
    write_outputs([Output(options.public, dump_key(public, options.format))], options.force)
    return Exit.OK


def _describe(file: KeyFile) -> dict[str, str]:
    key = file.key
    facts = {
        "key": "public" if isinstance(key, PublicKey) else "private",
        "set": key.parameters.name,
        "format": f"{file.format}, {file.structure}" if file.structure else file.format,
    }
    if isinstance(key, PrivateKey):
        parts = {"seed": key.seed, "expanded key": key.expanded, "public key": key.stated_public}
        facts["holds"] = ", ".join(name for name, part in parts.items() if part)
    return facts


def _info(options: argparse.Namespace) -> Exit:
    parameters = key_options.named_set(options)
    with naming(options.file):
        file = read_key_file(read_limited(options.file), None, parameters)
    key, facts, status = file.key, _describe(file), Exit.OK
    private = key.parameters if isinstance(key, PrivateKey) else None
    with key_options.open_otbn(options, private) as otbn:
        try:
            public = key_options.sound_public_key(otbn, key)
            facts["fingerprint"] = f"SHA-256 {hashlib.sha256(dump_key(public, 'der')).hexdigest()}"
            facts["check"] = "passed"
        except DamagedKeyError as error:
            facts["check"], status = f"FAILED: {error}", Exit.NEGATIVE
    for name, fact in facts.items():
        print(f"{name + ':':13}{fact}")
    return status
