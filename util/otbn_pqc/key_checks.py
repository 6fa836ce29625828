# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Generating keys, and finding a private key's public key, which shows whether it is sound."""

import secrets

from otbn_pqc.abi import Operation, Status
from otbn_pqc.call import Call
from otbn_pqc.errors import DamagedKeyError
from otbn_pqc.keys import (
    EXPANDED_BUFFER,
    PUBLIC_BUFFER,
    KeyPair,
    PrivateKey,
    PublicKey,
    SideloadedKey,
)
from otbn_pqc.parameters import SECRET_SIZE, Family, ParameterSet
from otbn_pqc.requests import key_request

_RHO_SIZE = 32


def _require(sound: bool, key: PrivateKey, cause: str) -> None:
    if not sound:
        raise DamagedKeyError(f"the {key.parameters} key is damaged: {cause}")


def generate(call: Call, parameters: ParameterSet, seed: bytes) -> KeyPair:
    outputs = call.outputs(key_request(Operation.KEYGEN, PrivateKey(parameters, seed)))
    # SLH-DSA's expanded key begins with the seed, and its files have no other form.
    kept = None if parameters.family is Family.SLH_DSA else seed
    return KeyPair(
        private=PrivateKey(parameters, kept, outputs[EXPANDED_BUFFER[parameters.family]]),
        public=PublicKey(parameters, outputs[PUBLIC_BUFFER[parameters.family]]),
    )


def _test_pair(call: Call, key: PrivateKey, dk: bytes) -> PublicKey:
    """Return the ek in dk, if the secret vector fits it. FIPS 203's check covers only ek."""
    parameters = key.parameters
    size = parameters.public_size - _RHO_SIZE
    public = PublicKey(parameters, dk[size : size + parameters.public_size])
    # The secret vector is encoded as ek's is, so the modulus check serves for it. Encapsulation
    # makes that check of ek itself, and overwrites the secret in OTBN's buffer.
    as_public = PublicKey(parameters, dk[:size] + bytes(_RHO_SIZE))
    reduced = call.accepts(key_request(Operation.CHECK_PUBLIC, as_public))
    m = secrets.token_bytes(SECRET_SIZE)
    sent = call.run(key_request(Operation.ENCAPS, public, m=m), Status.BAD_KEY)
    _require(reduced and sent.status is Status.OK, key, "a coefficient is not below q")
    received = call.outputs(key_request(Operation.DECAPS, key, ct=sent.outputs["ct"]))
    _require(received["ss"] == sent.outputs["ss"], key, "it fails the pairwise test")
    return public


def public_half(call: Call, key: PrivateKey | SideloadedKey) -> PublicKey:
    """Return the public key, or raise DamagedKeyError if the key's parts do not fit together."""
    parameters = key.parameters
    if isinstance(key, SideloadedKey):
        outputs = call.outputs(key_request(Operation.KEYGEN, key))
        return PublicKey(parameters, outputs[PUBLIC_BUFFER[parameters.family]])
    if key.seed is not None:
        pair = generate(call, parameters, key.seed)
        agree = key.expanded in (None, pair.private.expanded)
        _require(agree, key, "its seed and its expanded key disagree")
        public = pair.public
    else:
        assert key.expanded is not None
        outputs = call.outputs(key_request(Operation.CHECK_PRIVATE, key))
        if parameters.family is Family.ML_KEM:
            public = _test_pair(call, key, key.expanded)
        elif parameters.family is Family.ML_DSA:
            public = PublicKey(parameters, outputs["pk"])
        else:
            public = PublicKey(parameters, key.expanded[-parameters.public_size :])
    _require(key.stated_public in (None, public), key, "the public key in its file is not its own")
    return public
