# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Keys in DER: SubjectPublicKeyInfo (RFC 5280) and PKCS#8 (RFC 5958).

Within PKCS#8, both algorithms have the same choice of a seed, an expanded key, or both.
"""

from typing import Any

from pyasn1.codec.der import decoder, encoder
from pyasn1.error import PyAsn1Error
from pyasn1.type import tag, univ
from pyasn1.type.namedtype import NamedType, NamedTypes, OptionalNamedType

from otbn_pqc.errors import InputError
from otbn_pqc.keys import PrivateKey, PublicKey
from otbn_pqc.parameters import PARAMETER_SETS, ParameterSet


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
    except (PyAsn1Error, OverflowError):
        return None
    return None if rest or not value.isValue else value


def _parameters(info: Any) -> ParameterSet:
    oid = str(info["algorithm"]["oid"])
    for parameters in PARAMETER_SETS:
        if parameters.oid == oid:
            if info["algorithm"]["parameters"].isValue:
                raise InputError(f"the {parameters} algorithm identifier must have no parameters")
            return parameters
    raise InputError(f"the key's algorithm, {oid}, is neither ML-KEM nor ML-DSA")


def decode_key(data: bytes) -> PublicKey | PrivateKey | None:
    """Return the key in `data`, or None if that is neither SubjectPublicKeyInfo nor PKCS#8."""
    if (info := _decode(data, _PUBLIC_KEY_INFO)) is not None:
        if len(info["key"]) % 8:
            raise InputError("the public key is not a whole number of bytes")
        return PublicKey(_parameters(info), info["key"].asOctets())
    if (info := _decode(data, _PRIVATE_KEY_INFO)) is None:
        return None
    parameters = _parameters(info)
    if info["version"] not in (0, 1):
        raise InputError("the PKCS#8 version is unknown")
    if (choice := _decode(bytes(info["key"]), _PRIVATE_KEY)) is None:
        raise InputError(f"the {parameters} private key is not a seed, an expanded key or both")
    parts = choice["both"] if choice.getName() == "both" else choice
    return PrivateKey(parameters, **{name: bytes(parts[name]) for name in parts})


def encode_key(key: PublicKey | PrivateKey) -> bytes:
    """Return SubjectPublicKeyInfo, or PKCS#8 with the forms that the private key has."""
    if isinstance(key, PublicKey):
        info = _PUBLIC_KEY_INFO.clone()
        info["key"] = univ.BitString.fromOctetString(key.data)
    else:
        choice = _PRIVATE_KEY.clone()
        parts = choice["both"] if key.seed and key.expanded else choice
        for name, value in (("seed", key.seed), ("expanded", key.expanded)):
            if value:
                parts[name] = value
        info = _PRIVATE_KEY_INFO.clone()
        info["version"] = 0
        info["key"] = encoder.encode(choice)
    info["algorithm"]["oid"] = key.parameters.oid
    return bytes(encoder.encode(info))
