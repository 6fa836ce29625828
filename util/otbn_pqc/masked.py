# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The operations of the masked applications. No secret is ever whole in them."""

import dataclasses
import secrets
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager

from otbn_pqc.abi import Operation
from otbn_pqc.arguments import checked
from otbn_pqc.call import Call
from otbn_pqc.errors import InputError
from otbn_pqc.keys import EXPANDED_BUFFER, PUBLIC_BUFFER, PublicKey, SideloadedKey, check_size
from otbn_pqc.layouts import check_maskable
from otbn_pqc.messages import Message
from otbn_pqc.parameters import SECRET_SIZE, ParameterSet, check_known
from otbn_pqc.requests import masked_request, with_message
from otbn_pqc.shares import MaskedKey, Shares, packed, unpacked


@checked
@dataclasses.dataclass(frozen=True, kw_only=True)
class MaskedKeyPair:
    private: MaskedKey
    public: PublicKey


@checked
@dataclasses.dataclass(frozen=True, kw_only=True)
class MaskedEncapsulation:
    ciphertext: bytes = dataclasses.field(repr=False)
    shared_secret: Shares


@checked
@dataclasses.dataclass(frozen=True, kw_only=True)
class MaskedDecapsulation:
    """`refreshed` is the key in new shares, if they were asked for."""

    shared_secret: Shares
    refreshed: MaskedKey | None = None


@checked
@dataclasses.dataclass(frozen=True, kw_only=True)
class MaskedSignature:
    """`refreshed` is the key in new shares, if they were asked for."""

    signature: bytes = dataclasses.field(repr=False)
    refreshed: MaskedKey | None = None


def _fresh(size: int) -> Shares:
    return Shares(secrets.token_bytes(size), secrets.token_bytes(size))


def _given_or_fresh(randomness: Shares | None) -> bytes:
    shares = randomness or _fresh(SECRET_SIZE)
    check_size("a share of the randomness", shares.share0, SECRET_SIZE)
    return packed(shares)


def _refreshed(key: MaskedKey | SideloadedKey, outputs: Mapping[str, bytes]) -> MaskedKey | None:
    if isinstance(key, SideloadedKey):
        return None
    if "seed" in outputs:
        return dataclasses.replace(key, seed=unpacked(outputs["seed"]))
    expanded = outputs.get(EXPANDED_BUFFER[key.parameters.family])
    return None if expanded is None else dataclasses.replace(key, expanded=expanded)


class MaskedOperations:
    """What `Otbn.masked` offers. Randomness that is not given is drawn as two shares."""

    def __init__(self, call: Callable[[], AbstractContextManager[Call]]) -> None:
        self._call = call

    @checked
    def generate_key(self, parameters: ParameterSet, seed: Shares | None = None) -> MaskedKeyPair:
        """Generate a key pair. The private key has its seed too."""
        check_known(parameters)
        check_maskable(parameters)
        key = MaskedKey(parameters, seed or _fresh(parameters.seed_size))
        with self._call() as call:
            outputs = call.outputs(masked_request(Operation.KEYGEN, key))
        return MaskedKeyPair(
            private=dataclasses.replace(key, expanded=outputs[EXPANDED_BUFFER[parameters.family]]),
            public=PublicKey(parameters, outputs[PUBLIC_BUFFER[parameters.family]]),
        )

    @checked
    def sideloaded_public_key(self, key: SideloadedKey) -> PublicKey:
        """Return the public half of a sideloaded key."""
        with self._call() as call:
            outputs = call.outputs(masked_request(Operation.KEYGEN, key))
        return PublicKey(key.parameters, outputs[PUBLIC_BUFFER[key.parameters.family]])

    @checked
    def encapsulate(
        self, key: PublicKey, *, randomness: Shares | None = None
    ) -> MaskedEncapsulation:
        """ML-KEM.Encaps. `randomness` is the standard's m, for tests."""
        request = masked_request(Operation.ENCAPS, key, m=_given_or_fresh(randomness))
        with self._call() as call:
            outputs = call.outputs(request)
        return MaskedEncapsulation(ciphertext=outputs["ct"], shared_secret=unpacked(outputs["ss"]))

    @checked
    def decapsulate(
        self, key: MaskedKey | SideloadedKey, ciphertext: bytes, *, refresh: bool = False
    ) -> MaskedDecapsulation:
        """ML-KEM.Decaps. A damaged ciphertext gives another secret, not an error."""
        request = masked_request(Operation.DECAPS, key, refresh, ct=ciphertext)
        check_size(f"an {key.parameters} ciphertext", ciphertext, key.parameters.output_size)
        with self._call() as call:
            outputs = call.outputs(request)
        return MaskedDecapsulation(
            shared_secret=unpacked(outputs["ss"]), refreshed=_refreshed(key, outputs)
        )

    @checked
    def sign(
        self,
        key: MaskedKey | SideloadedKey,
        message: Message,
        *,
        context: bytes = b"",
        deterministic: bool = False,
        randomness: Shares | None = None,
        refresh: bool = False,
    ) -> MaskedSignature:
        """ML-DSA.Sign, hedged by default. `randomness` is the standard's rnd, for tests."""
        if deterministic and randomness is not None:
            raise InputError("deterministic signing takes no randomness")
        rnd = bytes(2 * SECRET_SIZE) if deterministic else _given_or_fresh(randomness)
        request = masked_request(Operation.SIGN, key, refresh, rnd=rnd)
        request = with_message(request, message, context)
        with self._call() as call:
            outputs = call.outputs(request)
        return MaskedSignature(signature=outputs["sig"], refreshed=_refreshed(key, outputs))
