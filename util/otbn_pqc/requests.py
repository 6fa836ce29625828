# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Keys and messages, turned into requests for a backend."""

import contextlib
import dataclasses
import tempfile
from collections.abc import Iterable, Iterator
from typing import IO

from otbn_pqc.abi import Application, KeySource, MessageForm, Operation
from otbn_pqc.backends.interface import Request
from otbn_pqc.errors import InputError
from otbn_pqc.keys import EXPANDED_BUFFER, PUBLIC_BUFFER, PrivateKey, PublicKey, SideloadedKey
from otbn_pqc.layouts import check_maskable
from otbn_pqc.messages import (
    MAX_CONTEXT_SIZE,
    Digest,
    Internal,
    Message,
    Mu,
    pieces,
    pre_hash,
    warn_if_weak,
)
from otbn_pqc.parameters import Family
from otbn_pqc.shares import MaskedKey, packed

_BLOCK_SIZE = 1 << 16

Key = PublicKey | PrivateKey | MaskedKey | SideloadedKey

_FAMILIES_OF = {
    Operation.ENCAPS: [Family.ML_KEM],
    Operation.DECAPS: [Family.ML_KEM],
    Operation.SIGN: [Family.ML_DSA, Family.SLH_DSA],
    Operation.SIGN_TWICE: [Family.SLH_DSA],
    Operation.VERIFY: [Family.ML_DSA, Family.SLH_DSA],
}


def key_request(operation: Operation, key: Key, **inputs: bytes) -> Request:
    """Return a request that hands `key` to OTBN."""
    parameters, family = key.parameters, key.parameters.family
    if family not in _FAMILIES_OF.get(operation, [family]):
        wanted = " or ".join(f"an {each.value} key" for each in _FAMILIES_OF[operation])
        raise InputError(f"this needs {wanted}, not {parameters}")
    if isinstance(key, PublicKey):
        return Request(operation, parameters, {PUBLIC_BUFFER[family]: key.data, **inputs})
    if isinstance(key, SideloadedKey):
        return Request(operation, parameters, inputs, KeySource.SIDELOAD, key.shares)
    if key.expanded is not None:
        return Request(operation, parameters, {EXPANDED_BUFFER[family]: key.expanded, **inputs})
    assert key.seed is not None
    seed = key.seed if isinstance(key.seed, bytes) else packed(key.seed)
    return Request(operation, parameters, {"seed": seed, **inputs}, KeySource.SEED)


def masked_request(
    operation: Operation,
    key: PublicKey | MaskedKey | SideloadedKey,
    refresh: bool = False,
    **inputs: bytes,
) -> Request:
    """The same for a masked application, which gives the key back in new shares on `refresh`."""
    request = key_request(operation, key, **inputs)
    check_maskable(key.parameters)
    if refresh and isinstance(key, SideloadedKey):
        raise InputError("a sideloaded key has no stored shares to refresh")
    return dataclasses.replace(request, masked=True, refresh=refresh)


def with_message(request: Request, message: Message, context: bytes) -> Request:
    if len(context) > MAX_CONTEXT_SIZE:
        raise InputError(f"a context has at most {MAX_CONTEXT_SIZE} bytes, not {len(context)}")
    if isinstance(message, Mu | Internal):
        if context:
            raise InputError("mu and M' include the context, so none can be given with them")
        if isinstance(message, Mu):
            if request.application not in (Application.MLDSA, Application.MLDSA_MASKED):
                raise InputError(f"only ML-DSA has a mu, not {request.parameters}")
            return dataclasses.replace(request, message=[message.value], form=MessageForm.MU)
        return dataclasses.replace(request, message=pieces(message.data), form=MessageForm.INTERNAL)
    request = dataclasses.replace(request, inputs={**request.inputs, "ctx": context})
    if isinstance(message, Digest):
        assert request.parameters
        warn_if_weak(message.algorithm, request.parameters)
        hash_id = pre_hash(message.algorithm).id
        form = MessageForm.PREHASH
        return dataclasses.replace(request, message=[message.value], form=form, hash_id=hash_id)
    return dataclasses.replace(request, message=pieces(message))


class _Recorded:
    """Pieces that can be read again, from a copy that their first reading leaves in a file."""

    def __init__(self, source: Iterable[bytes], copy: IO[bytes]) -> None:
        self._source = iter(source)
        self._copy = copy

    def __iter__(self) -> Iterator[bytes]:
        self._copy.seek(0)
        while block := self._copy.read(_BLOCK_SIZE):
            yield block
        for piece in self._source:
            self._copy.write(piece)
            yield piece


@contextlib.contextmanager
def rereadable(request: Request) -> Iterator[Request]:
    """Yield the request with a message that SLH-DSA can read twice, even if it is a pipe's."""
    if request.application is not Application.SLHDSA or isinstance(request.message, list):
        yield request
        return
    with tempfile.SpooledTemporaryFile(_BLOCK_SIZE) as copy:
        yield dataclasses.replace(request, message=_Recorded(request.message or (), copy))
