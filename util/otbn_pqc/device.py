# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""ML-KEM, ML-DSA, SLH-DSA and SHA-3 as methods, each of which runs on OTBN."""

import contextlib
import dataclasses
import secrets
from collections.abc import Iterator
from pathlib import Path
from types import TracebackType

from otbn_pqc import backends, key_checks
from otbn_pqc.abi import Operation, Status
from otbn_pqc.arguments import checked
from otbn_pqc.backends.interface import Backend, Cost, Progress, Request
from otbn_pqc.backends.pool import Pool
from otbn_pqc.call import Call
from otbn_pqc.errors import DamagedKeyError, InputError
from otbn_pqc.keys import KeyPair, PrivateKey, PublicKey, SideloadedKey, check_size
from otbn_pqc.masked import MaskedOperations
from otbn_pqc.messages import Data, Message, pieces
from otbn_pqc.parameters import SECRET_SIZE, Family, ParameterSet, SlhDsaSet, check_known
from otbn_pqc.requests import key_request, rereadable, with_message
from otbn_pqc.shares import masks_from

MAX_SHAKE_SIZE = 1 << 24


@checked
@dataclasses.dataclass(frozen=True, kw_only=True)
class Encapsulation:
    """Not a tuple: libraries differ in their order, and a swap would send the secret."""

    ciphertext: bytes = dataclasses.field(repr=False)
    shared_secret: bytes = dataclasses.field(repr=False)


def _given_or_fresh(randomness: bytes | None, size: int) -> bytes:
    if randomness is None:
        return secrets.token_bytes(size)
    check_size("the randomness", randomness, size)
    return randomness


@checked
class Otbn:
    """A simulated OTBN, and so no place for production keys.

    `backend` is "sim" or "soc"; the project's own code may also pass a backend object, for calls
    that never overlap. `checkout` is where to build "soc". Randomness that is not given comes
    from the operating system. `cost` is that of the call that ended last, and zero if that did not
    need OTBN. `progress` is told the share that is done of SLH-DSA's long operations.

    `masked` has the operations on shares. OTBN's own random bits, and so its masks, are fresh
    unless they follow from a `mask_seed`, which is for tests.
    """

    def __init__(
        self,
        backend: str | Backend = "sim",
        *,
        checkout: str | Path | None = None,
        progress: Progress | None = None,
        mask_seed: int | None = None,
    ) -> None:
        if isinstance(backend, str):
            backend = Pool(backends.prepare(backend, None if checkout is None else Path(checkout)))
        self._backend = backend
        self._progress = progress
        self._seeds = None if mask_seed is None else masks_from(mask_seed, "runs")
        self.cost = Cost(0)
        self.masked = MaskedOperations(self._call)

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
        """Generate a key pair. A private key of ML-KEM or ML-DSA has its seed too."""
        check_known(parameters)
        seed = secrets.token_bytes(parameters.seed_size) if seed is None else seed
        with self._call() as call:
            return key_checks.generate(call, parameters, seed)

    def public_key(self, key: PrivateKey | SideloadedKey) -> PublicKey:
        """Return the public half of a key. One that fails check_key raises InputError."""
        with self._call() as call:
            return key_checks.public_half(call, key)

    def sideloaded_public_key(self, key: SideloadedKey) -> PublicKey:
        """Return the public half of a sideloaded key."""
        return self.public_key(key)

    def check_key(self, key: PublicKey | PrivateKey) -> bool:
        """Return whether a key is well formed, and all its parts belong to one key pair."""
        if isinstance(key, PublicKey) or (key.expanded is None and key.stated_public is None):
            return self.passes_input_check(key)
        try:
            self.public_key(key)
        except DamagedKeyError:
            return False
        return True

    def passes_input_check(self, key: PublicKey | PrivateKey) -> bool:
        """Make only the checks of FIPS 203, 7.2 and 7.3. The other standards ask for none."""
        is_public = isinstance(key, PublicKey)
        is_seed = isinstance(key, PrivateKey) and key.expanded is None
        with self._call() as call:
            if key.parameters.family is not Family.ML_KEM or is_seed:
                return True
            operation = Operation.CHECK_PUBLIC if is_public else Operation.CHECK_PRIVATE
            return call.accepts(key_request(operation, key))

    def encapsulate(self, key: PublicKey, *, randomness: bytes | None = None) -> Encapsulation:
        """ML-KEM.Encaps. `randomness` is the standard's m, for tests."""
        m = _given_or_fresh(randomness, SECRET_SIZE)
        with self._call() as call:
            outputs = call.outputs(key_request(Operation.ENCAPS, key, m=m))
        return Encapsulation(ciphertext=outputs["ct"], shared_secret=outputs["ss"])

    def decapsulate(self, key: PrivateKey | SideloadedKey, ciphertext: bytes) -> bytes:
        """ML-KEM.Decaps. A damaged ciphertext gives another secret, not an error."""
        request = key_request(Operation.DECAPS, key, ct=ciphertext)
        check_size(f"an {key.parameters} ciphertext", ciphertext, key.parameters.output_size)
        with self._call() as call:
            return call.outputs(request)["ss"]

    def sign(
        self,
        key: PrivateKey | SideloadedKey,
        message: Message,
        *,
        context: bytes = b"",
        deterministic: bool = False,
        randomness: bytes | None = None,
        twice: bool = False,
    ) -> bytes:
        """Sign, hedged by default. `randomness` is the standards' rnd or addrnd, for tests.

        With `twice`, SLH-DSA computes each root that it signs in two ways, to detect a fault.
        """
        if deterministic and randomness is not None:
            raise InputError("deterministic signing takes no randomness")
        operation, parameters = Operation.SIGN_TWICE if twice else Operation.SIGN, key.parameters
        if not isinstance(parameters, SlhDsaSet):
            rnd = bytes(SECRET_SIZE) if deterministic else _given_or_fresh(randomness, SECRET_SIZE)
            request = key_request(operation, key, rnd=rnd)
        elif deterministic:
            request = dataclasses.replace(key_request(operation, key), deterministic=True)
        else:
            request = key_request(operation, key, rnd=_given_or_fresh(randomness, parameters.n))
        with (
            rereadable(with_message(request, message, context)) as request,
            self._call() as call,
        ):
            return call.outputs(request)["sig"]

    def verify(
        self, key: PublicKey, message: Message, *, signature: bytes, context: bytes = b""
    ) -> bool:
        """Return whether the signature is valid. One of the wrong length is not."""
        request = with_message(key_request(Operation.VERIFY, key, sig=signature), message, context)
        with self._call() as call:
            whole = len(signature) == key.parameters.output_size
            return whole and call.accepts(request, Status.BAD_SIGNATURE)

    def sha3_224(self, message: Data) -> bytes:
        return self._hash(Operation.SHA3_224, message, 28)

    def sha3_256(self, message: Data) -> bytes:
        return self._hash(Operation.SHA3_256, message, 32)

    def sha3_384(self, message: Data) -> bytes:
        return self._hash(Operation.SHA3_384, message, 48)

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
        with self._call() as call:
            return call.outputs(request)["digest"]

    @contextlib.contextmanager
    def _call(self) -> Iterator[Call]:
        call = Call(self._backend, self._progress, self._seeds)
        try:
            yield call
        finally:
            self.cost = call.cost
