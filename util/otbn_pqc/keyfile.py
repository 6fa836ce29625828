# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Keys in files: PEM, DER, raw bytes or hex."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeVar, get_args

from otbn_pqc import asn1, pem
from otbn_pqc.arguments import checked
from otbn_pqc.errors import InputError
from otbn_pqc.keys import PrivateKey, PublicKey
from otbn_pqc.parameters import PARAMETER_SETS, SLH_DSA_PARAMETER_SETS, ParameterSet
from otbn_pqc.text import as_text, raw_or_hex, to_hex

Format = Literal["pem", "der", "raw", "hex"]
FORMATS: tuple[Format, ...] = get_args(Format)

_Key = TypeVar("_Key", PublicKey, PrivateKey)
_LABELS = {PublicKey: "PUBLIC KEY", PrivateKey: "PRIVATE KEY"}
_SHORT_SIZES = {each.seed_size for each in PARAMETER_SETS} | {
    size
    for each in SLH_DSA_PARAMETER_SETS
    for size in (each.public_size, each.seed_size, each.expanded_size)
}
# The first of these that a file has gives its public key, unless it has a PUBLIC KEY block.
_CERTIFYING_LABELS = (
    "CERTIFICATE",
    "TRUSTED CERTIFICATE",
    "X509 CERTIFICATE",
    "CERTIFICATE REQUEST",
    "NEW CERTIFICATE REQUEST",
)


class KeyFile(NamedTuple):
    """A key, and how its file holds it. `structure` is empty for the standard's byte string."""

    key: PublicKey | PrivateKey
    format: Format
    structure: str = ""


def _certified(ders: Sequence[bytes]) -> tuple[PublicKey | PrivateKey, str] | None:
    from otbn_pqc import certificates  # Slow to load, and seldom needed.

    chain = [each for der in ders if (each := certificates.read(der))]
    if len(chain) < len(ders):
        return None
    leaf = certificates.leaf(chain)
    found = asn1.decode_key(leaf.key)
    return found and (found[0], leaf.kind)


def _from_pem(text: str, kind: type[PublicKey | PrivateKey] | None) -> KeyFile:
    present = pem.labels(text)
    wanted = [] if kind is PublicKey else ["PRIVATE KEY", "ENCRYPTED PRIVATE KEY"]
    wanted += [] if kind is PrivateKey else ["PUBLIC KEY", *_CERTIFYING_LABELS]
    label = next((label for label in wanted if label in present), None)
    if label is None:
        raise InputError(f"the PEM block is a {present[0]}, not a {wanted[0]}")
    if label == "ENCRYPTED PRIVATE KEY":
        raise InputError(asn1.ENCRYPTED)
    blocks = pem.decode(text, label)
    if label in _CERTIFYING_LABELS:
        found = _certified(blocks)
    elif len(blocks) == 1:
        found = asn1.decode_key(blocks[0])
    else:
        raise InputError(f"there are {len(blocks)} {label} blocks, not one")
    if found is None:
        raise InputError(f"the PEM block is a {label} by its label, but is damaged")
    return KeyFile(found[0], "pem", found[1])


def _from_raw(
    data: bytes, kind: type[PublicKey | PrivateKey] | None, given: ParameterSet | None
) -> PublicKey | PrivateKey | None:
    # SLH-DSA's sets share their lengths with each other, and with seeds.
    named = [given] if given and given in SLH_DSA_PARAMETER_SETS else []
    for parameters in (*named, *PARAMETER_SETS):
        if len(data) == parameters.public_size:
            return PublicKey(parameters, data)
        if len(data) == parameters.expanded_size:
            return PrivateKey(parameters, expanded=data)
    if len(data) not in _SHORT_SIZES:
        return None
    if given is None:
        if kind is PublicKey:
            raise InputError(
                f"{len(data)} bytes may be a private key's seed, but no public key, "
                "unless it is SLH-DSA's; then name the set"
            )
        raise InputError("a bare seed or SLH-DSA key does not tell its parameter set; name the set")
    if kind is PublicKey:
        return PublicKey(given, data)
    if named and len(data) != given.seed_size:
        return PrivateKey(given, expanded=data)
    return PrivateKey(given, seed=data)


def _from_bytes(
    contents: bytes, kind: type[PublicKey | PrivateKey] | None, parameters: ParameterSet | None
) -> KeyFile:
    data = raw_or_hex(contents)
    in_hex = data != contents
    if found := asn1.decode_key(data) or (data.startswith(asn1.SEQUENCE) and _certified([data])):
        return KeyFile(found[0], "hex" if in_hex else "der", found[1])
    if key := _from_raw(data, kind, parameters):
        return KeyFile(key, "hex" if in_hex else "raw")
    raise InputError(
        f"not a key: neither PEM nor a key or certificate in DER, "
        f"and no raw key has {len(data)} bytes"
    )


def read_key_file(
    contents: bytes,
    kind: type[PublicKey | PrivateKey] | None = None,
    parameters: ParameterSet | None = None,
) -> KeyFile:
    """Read a key in any format. It must be of `kind` and have `parameters`, if those are given."""
    text = as_text(contents)
    file = _from_pem(text, kind) if pem.labels(text) else _from_bytes(contents, kind, parameters)
    key = file.key
    if kind and not isinstance(key, kind):
        raise InputError(f"this is a {_LABELS[type(key)].lower()}, not a {_LABELS[kind].lower()}")
    if parameters not in (None, key.parameters):
        raise InputError(f"the key is for {key.parameters}, not {parameters}")
    return file


def _load(contents: bytes, kind: type[_Key], parameters: ParameterSet | None) -> _Key:
    key = read_key_file(contents, kind, parameters).key
    assert isinstance(key, kind)
    return key


@checked
def load_public_key(contents: bytes, parameters: ParameterSet | None = None) -> PublicKey:
    """Read a public key in any format, or take it from a certificate or a certificate request.

    If `parameters` is given, the key must have them.
    """
    return _load(contents, PublicKey, parameters)


@checked
def load_private_key(contents: bytes, parameters: ParameterSet | None = None) -> PrivateKey:
    """Read a private key in any format. A raw seed or SLH-DSA key needs `parameters`.

    Otbn.check_key tells whether the key is sound.
    """
    return _load(contents, PrivateKey, parameters)


@checked
def dump_key(key: PublicKey | PrivateKey, format: Format = "pem") -> bytes:
    """Return a key file's contents. Raw and hex hold the expanded form, or else the seed."""
    if format in ("raw", "hex"):
        data = key.data if isinstance(key, PublicKey) else key.expanded or key.seed
        assert data is not None
        return data if format == "raw" else to_hex(data)
    der = asn1.encode_key(key)
    if format == "der":
        return der
    return pem.encode(_LABELS[PublicKey if isinstance(key, PublicKey) else PrivateKey], der)
