# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What a backend is asked and what it answers: one whole operation at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Protocol, TextIO, runtime_checkable

from otbn_pqc.abi import (
    CHUNK_SIZE,
    CONSTANTS,
    Application,
    KeySource,
    MessageForm,
    Operation,
    Status,
)
from otbn_pqc.arguments import checked
from otbn_pqc.keys import EXPANDED_BUFFER
from otbn_pqc.layouts import masked_size
from otbn_pqc.parameters import SECRET_SIZE, Family, ParameterSet

# Is told now and then what share of a long operation is done, from 0 to 1.
Progress = Callable[[float], object]

_APPLICATIONS = {
    Family.ML_KEM: Application.MLKEM,
    Family.ML_DSA: Application.MLDSA,
    Family.SLH_DSA: Application.SLHDSA,
}
_MASKED_APPLICATIONS = {
    Family.ML_KEM: Application.MLKEM_MASKED,
    Family.ML_DSA: Application.MLDSA_MASKED,
}


@dataclass(frozen=True)
class Request:
    """An operation whose inputs have the right lengths.

    `inputs` has the names of the applications' buffers: seed, ek, dk, ct and m; or seed, pk, sk,
    sig, rnd and ctx. Without m or rnd, OTBN draws its own randomness. `parameters` is None for
    a hash. `message` comes in pieces of any size, and can be read once, or twice if SLH-DSA signs
    it. `deterministic` is SLH-DSA's alone: ML-DSA takes an rnd of zeros.

    If it is `masked`, its secret inputs and outputs are as layouts.py has them, and `refresh` makes
    its key an output too. `mask_seed` has 64 bits, and decides URND and RND. The simulator writes
    each cycle to `trace`.
    """

    operation: Operation
    parameters: ParameterSet | None
    inputs: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    key_source: KeySource = KeySource.DEFAULT
    shares: tuple[int, int] | None = field(default=None, repr=False)
    message: Iterable[bytes] | None = None
    form: MessageForm = MessageForm.PURE
    hash_id: int = 0
    digest_size: int = 0
    deterministic: bool = False
    progress: Progress | None = None
    masked: bool = False
    refresh: bool = False
    mask_seed: int | None = None
    trace: TextIO | None = None

    @property
    def application(self) -> Application:
        if self.parameters is None:
            return Application.SHA3
        return (_MASKED_APPLICATIONS if self.masked else _APPLICATIONS)[self.parameters.family]

    @property
    def signs(self) -> bool:
        return self.operation in (Operation.SIGN, Operation.SIGN_TWICE)

    @property
    def mode(self) -> int:
        """The applications' mode word."""
        number = self.parameters.number if self.parameters else 0
        random = CONSTANTS["RANDOM_GIVEN"] if self.inputs.keys() & {"m", "rnd"} else 0
        random |= CONSTANTS["RANDOM_NONE"] if self.deterministic else 0
        fields = number << CONSTANTS["SET_SHIFT"] | self.hash_id << CONSTANTS["HASH_SHIFT"]
        key = self.key_source | (CONSTANTS["KEY_REFRESH"] if self.refresh else 0)
        return self.operation | key | self.form | random | fields

    @property
    def output_sizes(self) -> dict[str, int]:
        """The buffers that a successful run returns."""
        parameters = self.parameters
        if parameters is None:
            return {"digest": self.digest_size}
        sizes = self._unmasked_sizes(parameters)
        if not self.masked:
            return sizes
        if self.refresh:
            is_seed = self.key_source is KeySource.SEED
            sizes["seed" if is_seed else EXPANDED_BUFFER[parameters.family]] = 0
        return {name: masked_size(parameters, name) or size for name, size in sizes.items()}

    def _unmasked_sizes(self, parameters: ParameterSet) -> dict[str, int]:
        if self.operation is Operation.KEYGEN:
            public, expanded = ("ek", "dk") if parameters.family is Family.ML_KEM else ("pk", "sk")
            sizes = {public: parameters.public_size}
            if self.key_source is not KeySource.SIDELOAD:
                sizes[expanded] = parameters.expanded_size
            if self.key_source is KeySource.DEFAULT:
                sizes["seed"] = parameters.seed_size
            return sizes
        if self.signs:
            return {"sig": parameters.output_size}
        if self.operation is Operation.CHECK_PRIVATE and parameters.family is Family.ML_DSA:
            return {"pk": parameters.public_size}
        return {
            Operation.ENCAPS: {"ct": parameters.output_size, "ss": SECRET_SIZE},
            Operation.DECAPS: {"ss": SECRET_SIZE},
        }.get(self.operation, {})

    def chunks(self) -> Iterator[tuple[bytes, bool]]:
        """Yield the message in full chunks, each with whether another follows it.

        There is at least one, and only an empty message ends in an empty one.
        """
        pending = b""
        for piece in self.message or ():
            pending += piece
            whole = max(len(pending) - 1, 0) // CHUNK_SIZE * CHUNK_SIZE
            for start in range(0, whole, CHUNK_SIZE):
                yield pending[start : start + CHUNK_SIZE], True
            pending = pending[whole:]
        yield pending, False


@checked
@dataclass(frozen=True)
class Cost:
    """What an operation took. Only a backend with a processor knows the last two."""

    otbn_cycles: int
    ibex_cycles: int | None = None
    stack_bytes: int | None = None


@dataclass(frozen=True)
class Response:
    """With Status.OK, `outputs` holds the request's `output_sizes`; otherwise it is empty."""

    status: Status
    outputs: Mapping[str, bytes] = field(repr=False)
    cost: Cost


@runtime_checkable
class Backend(Protocol):
    def run(self, request: Request) -> Response:
        """Run one operation. A fault of OTBN or of the backend raises BackendError."""

    def close(self) -> None:
        """Release whatever the backend holds."""
