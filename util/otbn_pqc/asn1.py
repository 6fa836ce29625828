# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Keys in DER: SubjectPublicKeyInfo (RFC 5280) and PKCS#8 (RFC 5958).

Within PKCS#8, ML-KEM and ML-DSA have the same choice of a seed, an expanded key, or both.
SLH-DSA has the bare expanded key.
"""

from typing import Any

from pyasn1.codec.der import decoder, encoder
from pyasn1.error import PyAsn1Error
from pyasn1.type import tag, univ
from pyasn1.type.constraint import SingleValueConstraint
from pyasn1.type.namedtype import NamedType, NamedTypes, OptionalNamedType

from otbn_pqc.errors import InputError
from otbn_pqc.keys import PrivateKey, PublicKey, with_stated_public
from otbn_pqc.parameters import Family, ParameterSet, parameter_set_of_oid

# The first byte of every structure here.
SEQUENCE = b"\x30"
ENCRYPTED = "the key is encrypted; `openssl pkey` can decrypt it"


def _sequence(*fields: NamedType) -> Any:
    return univ.Sequence(componentType=NamedTypes(*fields))


def _implicit(number: int, base: Any) -> Any:
    return base.subtype(implicitTag=tag.Tag(tag.tagClassContext, tag.tagFormatSimple, number))


_ALGORITHM = _sequence(
    NamedType("oid", univ.ObjectIdentifier()), OptionalNamedType("parameters", univ.Any())
)
_PUBLIC_KEY_INFO = _sequence(NamedType("algorithm", _ALGORITHM), NamedType("key", univ.BitString()))
_PRIVATE_KEY_INFO = _sequence(
    NamedType("version", univ.Integer()),
    NamedType("algorithm", _ALGORITHM),
    NamedType("key", univ.OctetString()),
    OptionalNamedType("attributes", _implicit(0, univ.SetOf(componentType=univ.Any()))),
    OptionalNamedType("public", _implicit(1, univ.BitString())),
)
_ENCRYPTED_KEY_INFO = _sequence(
    NamedType("algorithm", _ALGORITHM), NamedType("key", univ.OctetString())
)
_PKCS12 = _sequence(
    NamedType("version", univ.Integer(subtypeSpec=SingleValueConstraint(3))),
    NamedType("contents", _ALGORITHM),  # which has the same shape
    OptionalNamedType("mac", univ.Any()),
)
_BOTH = _sequence(NamedType("seed", univ.OctetString()), NamedType("expanded", univ.OctetString()))
_PRIVATE_KEY: Any = univ.Choice(
    componentType=NamedTypes(
        NamedType("seed", _implicit(0, univ.OctetString())),
        NamedType("expanded", univ.OctetString()),
        NamedType("both", _BOTH),
    )
)


def _decode(data: bytes, schema: Any) -> Any:
    """Return `data` decoded, or None unless all of it fits the schema."""
    try:
        value, rest = decoder.decode(data, asn1Spec=schema)
    except (PyAsn1Error, OverflowError, RecursionError):
        return None
    return None if rest or not value.isValue else value


def _parameters(info: Any) -> ParameterSet:
    parameters = parameter_set_of_oid(str(info["algorithm"]["oid"]))
    if info["algorithm"]["parameters"].isValue:
        raise InputError(f"the {parameters} algorithm identifier must have no parameters")
    return parameters


def _public_key(parameters: ParameterSet, bits: Any) -> PublicKey:
    if len(bits) % 8:
        raise InputError("the public key is not a whole number of bytes")
    return PublicKey(parameters, bits.asOctets())


def _private_key(parameters: ParameterSet, data: bytes) -> tuple[PrivateKey, list[PublicKey]]:
    """Return the key inside PKCS#8, and any public key that comes with it."""
    # SLH-DSA and older layouts have no choice around the key. Lengths tell them apart.
    if len(data) == parameters.expanded_size:
        return PrivateKey(parameters, expanded=data), []
    if len(data) == parameters.seed_size and parameters.family is not Family.SLH_DSA:
        return PrivateKey(parameters, seed=data), []
    size = parameters.expanded_size
    if len(data) != size + parameters.public_size:
        if (choice := _decode(data, _PRIVATE_KEY)) is None:
            if parameters.family is Family.SLH_DSA:
                raise InputError(f"an {parameters} private key has {size} bytes, not {len(data)}")
            raise InputError(f"the {parameters} private key is not a seed, an expanded key or both")
        parts = choice["both"] if choice.getName() == "both" else choice
        forms = {name: bytes(parts[name]) for name in parts}
        data = forms.get("expanded", b"")
        if "seed" in forms or len(data) != size + parameters.public_size:
            return PrivateKey(parameters, **forms), []
    # As Open Quantum Safe wrote it: the expanded key, and then the public key.
    return PrivateKey(parameters, expanded=data[:size]), [PublicKey(parameters, data[size:])]


def decode_key(data: bytes) -> tuple[PublicKey | PrivateKey, str] | None:
    """Return the key in `data` and the name of its structure, or None if it has no such."""
    if (info := _decode(data, _PUBLIC_KEY_INFO)) is not None:
        return _public_key(_parameters(info), info["key"]), "SubjectPublicKeyInfo"
    if _decode(data, _ENCRYPTED_KEY_INFO) is not None:
        raise InputError(ENCRYPTED)
    if _decode(data, _PKCS12) is not None:
        raise InputError("this is a PKCS#12 bundle; `openssl pkcs12 -noenc` can unpack it")
    if (info := _decode(data, _PRIVATE_KEY_INFO)) is None:
        return None
    parameters = _parameters(info)
    if info["version"] not in (0, 1):
        raise InputError("the PKCS#8 version is unknown")
    key, stated = _private_key(parameters, bytes(info["key"]))
    if info["public"].isValue:
        stated.append(_public_key(parameters, info["public"]))
    if len(set(stated)) > 1:
        raise InputError("the file holds two different public keys beside the private key")
    return with_stated_public(key, stated[0]) if stated else key, "PKCS#8"


def _encode_private(key: PrivateKey) -> bytes:
    if key.parameters.family is Family.SLH_DSA:
        if key.expanded is None:
            raise InputError("PKCS#8 holds only the expanded form of an SLH-DSA key")
        return key.expanded
    choice = _PRIVATE_KEY.clone()
    parts = choice["both"] if key.seed and key.expanded else choice
    for name, value in (("seed", key.seed), ("expanded", key.expanded)):
        if value:
            parts[name] = value
    return bytes(encoder.encode(choice))


def encode_key(key: PublicKey | PrivateKey) -> bytes:
    """Return SubjectPublicKeyInfo, or PKCS#8 with the forms that the private key has."""
    if isinstance(key, PublicKey):
        info = _PUBLIC_KEY_INFO.clone()
        info["key"] = univ.BitString.fromOctetString(key.data)
    else:
        info = _PRIVATE_KEY_INFO.clone()
        info["version"] = 0
        info["key"] = _encode_private(key)
    info["algorithm"]["oid"] = key.parameters.oid
    return bytes(encoder.encode(info))
