# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""ML-KEM, ML-DSA and SHA-3 as methods, each of which runs on OTBN."""

import dataclasses
import secrets
from pathlib import Path
from types import TracebackType

from otbn_pqc import backends
from otbn_pqc.abi import KeySource, MessageForm, Operation, Status
from otbn_pqc.backends.interface import Backend, Cost, Request, Response
from otbn_pqc.errors import BackendError, InputError
from otbn_pqc.keys import KeyPair, PrivateKey, PublicKey, SideloadedKey, check_size
from otbn_pqc.messages import (
    MAX_CONTEXT_SIZE,
    Data,
    Digest,
    Internal,
    Message,
    Mu,
    pieces,
    pre_hash,
)
from otbn_pqc.parameters import SECRET_SIZE, Family, ParameterSet

MAX_SHAKE_SIZE = 1 << 24

Key = PublicKey | PrivateKey | SideloadedKey

_PUBLIC_BUFFER = {Family.ML_KEM: "ek", Family.ML_DSA: "pk"}
_EXPANDED_BUFFER = {Family.ML_KEM: "dk", Family.ML_DSA: "sk"}
_FAMILY_OF = {
    Operation.ENCAPS: Family.ML_KEM,
    Operation.DECAPS: Family.ML_KEM,
    Operation.SIGN: Family.ML_DSA,
    Operation.VERIFY: Family.ML_DSA,
}
_PUBLIC_OPERATIONS = (Operation.ENCAPS, Operation.VERIFY, Operation.CHECK_PUBLIC)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Encapsulation:
    """Not a tuple: libraries differ in their order, and a swap would send the secret."""

    ciphertext: bytes = dataclasses.field(repr=False)
    shared_secret: bytes = dataclasses.field(repr=False)


def _request(operation: Operation, key: Key, **inputs: bytes) -> Request:
    """Return a request that hands `key` to OTBN."""
    parameters, family = key.parameters, key.parameters.family
    if _FAMILY_OF.get(operation, family) is not family:
        raise InputError(f"this needs an {_FAMILY_OF[operation].value} key, not {parameters}")
    if (operation in _PUBLIC_OPERATIONS) != isinstance(key, PublicKey):
        wanted = "public" if operation in _PUBLIC_OPERATIONS else "private"
        raise InputError(f"this needs a {wanted} key")
    if isinstance(key, PublicKey):
        return Request(operation, parameters, {_PUBLIC_BUFFER[family]: key.data, **inputs})
    if isinstance(key, SideloadedKey):
        return Request(operation, parameters, inputs, KeySource.SIDELOAD, key.shares)
    if key.expanded is not None:
        return Request(operation, parameters, {_EXPANDED_BUFFER[family]: key.expanded, **inputs})
    assert key.seed is not None
    return Request(operation, parameters, {"seed": key.seed, **inputs}, KeySource.SEED)


def _with_message(request: Request, message: Message, context: bytes) -> Request:
    if len(context) > MAX_CONTEXT_SIZE:
        raise InputError(f"a context has at most {MAX_CONTEXT_SIZE} bytes, not {len(context)}")
    if isinstance(message, Mu | Internal):
        if context:
            raise InputError("mu and M' include the context, so none can be given with them")
        if isinstance(message, Mu):
            return dataclasses.replace(request, message=[message.value], form=MessageForm.MU)
        return dataclasses.replace(request, message=pieces(message.data), form=MessageForm.INTERNAL)
    request = dataclasses.replace(request, inputs={**request.inputs, "ctx": context})
    if isinstance(message, Digest):
        hash_id = pre_hash(message.algorithm).id
        form = MessageForm.PREHASH
        return dataclasses.replace(request, message=[message.value], form=form, hash_id=hash_id)
    return dataclasses.replace(request, message=pieces(message))


def _given_or_fresh(randomness: bytes | None) -> bytes:
    if randomness is None:
        return secrets.token_bytes(SECRET_SIZE)
    check_size("the randomness", randomness, SECRET_SIZE)
    return randomness


class Otbn:
    """A simulated OTBN, and so no place for production keys.

    `backend` is "sim" or "soc"; the project's own code may also pass a backend object. `checkout`
    is where to build "soc". Randomness that is not given comes from the operating system. `cost`
    is that of the latest call, and zero if that did not need OTBN. Use it from one thread.
    """

    def __init__(
        self, backend: str | Backend = "sim", *, checkout: str | Path | None = None
    ) -> None:
        if isinstance(backend, str):
            backend = backends.prepare(backend, None if checkout is None else Path(checkout))()
        self._backend = backend
        self.cost = Cost(0)

    def close(self) -> None:
        self._backend.close()

    def __enter__(self) -> "Otbn":
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self.close()

    def generate_key(self, parameters: ParameterSet, seed: bytes | None = None) -> KeyPair:
        """Generate a key pair, whose private key has both its seed and its expanded form."""
        seed = secrets.token_bytes(parameters.seed_size) if seed is None else seed
        outputs = self._run(_request(Operation.KEYGEN, PrivateKey(parameters, seed))).outputs
        return KeyPair(
            private=PrivateKey(parameters, seed, outputs[_EXPANDED_BUFFER[parameters.family]]),
            public=PublicKey(parameters, outputs[_PUBLIC_BUFFER[parameters.family]]),
        )

    def sideloaded_public_key(self, key: SideloadedKey) -> PublicKey:
        """Return the public half of a sideloaded key."""
        if not isinstance(key, SideloadedKey):
            raise InputError("this needs a sideloaded key")
        outputs = self._run(_request(Operation.KEYGEN, key)).outputs
        return PublicKey(key.parameters, outputs[_PUBLIC_BUFFER[key.parameters.family]])

    def check_key(self, key: PublicKey | PrivateKey) -> bool:
        """Return whether a key is well formed; with both forms, whether they are the same key."""
        self.cost = Cost(0)
        if isinstance(key, PublicKey):
            if key.parameters.family is Family.ML_DSA:
                return True  # Every string of the right length is one.
            request = _request(Operation.CHECK_PUBLIC, key)
        elif key.seed is None:
            request = _request(Operation.CHECK_PRIVATE, key)
        elif key.expanded is None:
            return True
        else:
            return self.generate_key(key.parameters, key.seed).private == key
        return self._run(request, Status.BAD_KEY).status is Status.OK

    def encapsulate(self, key: PublicKey, *, randomness: bytes | None = None) -> Encapsulation:
        """ML-KEM.Encaps. `randomness` is the standard's m, for tests."""
        outputs = self._run(_request(Operation.ENCAPS, key, m=_given_or_fresh(randomness))).outputs
        return Encapsulation(ciphertext=outputs["ct"], shared_secret=outputs["ss"])

    def decapsulate(self, key: PrivateKey | SideloadedKey, ciphertext: bytes) -> bytes:
        """ML-KEM.Decaps. A damaged ciphertext gives another secret, not an error."""
        request = _request(Operation.DECAPS, key, ct=ciphertext)
        check_size(f"an {key.parameters} ciphertext", ciphertext, key.parameters.output_size)
        return self._run(request).outputs["ss"]

    def sign(
        self,
        key: PrivateKey | SideloadedKey,
        message: Message,
        *,
        context: bytes = b"",
        deterministic: bool = False,
        randomness: bytes | None = None,
    ) -> bytes:
        """ML-DSA.Sign, hedged by default. `randomness` is the standard's rnd, for tests."""
        if deterministic and randomness is not None:
            raise InputError("deterministic signing takes no randomness")
        rnd = bytes(SECRET_SIZE) if deterministic else _given_or_fresh(randomness)
        request = _request(Operation.SIGN, key, rnd=rnd)
        return self._run(_with_message(request, message, context)).outputs["sig"]

    def verify(
        self, key: PublicKey, message: Message, *, signature: bytes, context: bytes = b""
    ) -> bool:
        """ML-DSA.Verify. A signature of the wrong length is invalid."""
        request = _with_message(_request(Operation.VERIFY, key, sig=signature), message, context)
        if len(signature) != key.parameters.output_size:
            self.cost = Cost(0)
            return False
        return self._run(request, Status.BAD_SIGNATURE).status is Status.OK

    def sha3_256(self, message: Data) -> bytes:
        return self._hash(Operation.SHA3_256, message, 32)

    def sha3_512(self, message: Data) -> bytes:
        return self._hash(Operation.SHA3_512, message, 64)

    def shake128(self, message: Data, size: int) -> bytes:
        return self._hash(Operation.SHAKE128, message, size)

    def shake256(self, message: Data, size: int) -> bytes:
        return self._hash(Operation.SHAKE256, message, size)

    def _hash(self, operation: Operation, message: Data, size: int) -> bytes:
        if not 0 <= size <= MAX_SHAKE_SIZE:
            raise InputError(f"a digest has 0 to {MAX_SHAKE_SIZE} bytes, not {size}")
        request = Request(operation, None, message=pieces(message), digest_size=size)
        return self._run(request).outputs["digest"]

    def _run(self, request: Request, *verdicts: Status) -> Response:
        """Run a request; any status but OK and `verdicts` is an exception."""
        response = self._backend.run(request)
        self.cost = response.cost
        if response.status in (Status.OK, *verdicts):
            return response
        if response.status is Status.BAD_KEY:
            raise InputError(f"the key fails the {request.parameters} key check")
        if response.status is Status.GAVE_UP:
            raise InputError("signing gave up, which only a damaged private key makes it do")
        raise BackendError(f"OTBN refused {request.operation.name}: {response.status.name}")
