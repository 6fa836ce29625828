# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Keys as the contents of files: PEM, DER, raw bytes or hex."""

import base64
import re
import textwrap
from typing import Literal, TypeVar, get_args

from otbn_pqc import asn1
from otbn_pqc.errors import InputError
from otbn_pqc.files import as_text, raw_or_hex, to_hex
from otbn_pqc.keys import PrivateKey, PublicKey
from otbn_pqc.parameters import PARAMETER_SETS, ParameterSet

Format = Literal["pem", "der", "raw", "hex"]
FORMATS: tuple[Format, ...] = get_args(Format)

_Key = TypeVar("_Key", PublicKey, PrivateKey)
_LABELS = {PublicKey: "PUBLIC KEY", PrivateKey: "PRIVATE KEY"}
_PEM_BEGIN = re.compile(r"-----BEGIN ([A-Z0-9 ]{1,64})-----")


def _from_pem(text: str, label: str) -> bytes:
    found = _PEM_BEGIN.findall(text)
    if label not in found:
        if f"ENCRYPTED {label}" in found:
            raise InputError("the key is encrypted; `openssl pkey` can decrypt it")
        raise InputError(f"the PEM block is a {found[0]}, not a {label}")
    if found.count(label) > 1:
        raise InputError(f"there are {found.count(label)} {label} blocks, not one")
    body, end, _ = text.partition(f"-----BEGIN {label}-----")[2].partition(f"-----END {label}-----")
    if not end:
        raise InputError("the PEM block has no END line")
    try:
        return base64.b64decode("".join(body.split()), validate=True)
    except ValueError:
        raise InputError("the PEM block is not valid base64") from None


def _from_raw(data: bytes, kind: type[_Key], given: ParameterSet | None) -> PublicKey | PrivateKey:
    for parameters in PARAMETER_SETS:
        if len(data) == parameters.public_size:
            return PublicKey(parameters, data)
        if len(data) == parameters.expanded_size:
            return PrivateKey(parameters, expanded=data)
    if any(len(data) == parameters.seed_size for parameters in PARAMETER_SETS):
        if kind is PublicKey:
            raise InputError(f"{len(data)} bytes may be a private key's seed, but no public key")
        if given is None:
            raise InputError("a bare seed does not tell its parameter set; name the set")
        return PrivateKey(given, seed=data)
    raise InputError(
        f"not a key: neither PEM nor unencrypted DER, and no raw key has {len(data)} bytes"
    )


def _load(contents: bytes, kind: type[_Key], parameters: ParameterSet | None) -> _Key:
    text = as_text(contents)
    if _PEM_BEGIN.search(text):
        key = asn1.decode_key(_from_pem(text, _LABELS[kind]))
        if key is None:
            raise InputError("the PEM block is damaged: it is not SubjectPublicKeyInfo or PKCS#8")
    else:
        data = raw_or_hex(contents)
        key = asn1.decode_key(data) or _from_raw(data, kind, parameters)
    if not isinstance(key, kind):
        raise InputError(f"this is a {_LABELS[type(key)].lower()}, not a {_LABELS[kind].lower()}")
    if parameters not in (None, key.parameters):
        raise InputError(f"the key is for {key.parameters}, not {parameters}")
    return key


def load_public_key(contents: bytes, parameters: ParameterSet | None = None) -> PublicKey:
    """Read a public key in any format. If `parameters` is given, the key must have them."""
    return _load(contents, PublicKey, parameters)


def load_private_key(contents: bytes, parameters: ParameterSet | None = None) -> PrivateKey:
    """Read a private key in any format. Only a bare seed needs `parameters`.

    Otbn.check_key tells whether the key is sound.
    """
    return _load(contents, PrivateKey, parameters)


def dump_key(key: PublicKey | PrivateKey, format: Format = "pem") -> bytes:
    """Return a key file's contents. Raw and hex hold the expanded form, or else the seed."""
    if format not in FORMATS:
        raise InputError(f"{format!r} is not one of {', '.join(FORMATS)}")
    if format in ("raw", "hex"):
        data = key.data if isinstance(key, PublicKey) else key.expanded or key.seed
        assert data is not None
        return data if format == "raw" else to_hex(data)
    der = asn1.encode_key(key)
    if format == "der":
        return der
    body = textwrap.fill(base64.b64encode(der).decode(), 64)
    label = _LABELS[type(key)]
    return f"-----BEGIN {label}-----\n{body}\n-----END {label}-----\n".encode()
