# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The OTBN applications' sources, and the values that pass between them and a host."""

import enum
import re
from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries the sources inside the package.
_PACKAGED = _PACKAGE / "crypto"
SOURCES = _PACKAGED if _PACKAGED.is_dir() else _PACKAGE.parents[1] / "sw/otbn/crypto"

CONSTANTS = {
    name: int(value, 0)
    for name, value in re.findall(
        r"^\.equ (\w+), *(\w+)", (SOURCES / "abi.inc").read_text(), re.MULTILINE
    )
}

CHUNK_SIZE = CONSTANTS["MSG_CHUNK"]


class Application(enum.Enum):
    """An OTBN program; the value is its main file among the sources."""

    MLKEM = "mlkem/mlkem.s"
    MLDSA = "mldsa/mldsa.s"
    SHA3 = "keccak/sha3.s"
    SLHDSA = "slhdsa/slhdsa.s"
    MLKEM_MASKED = "masked/mlkem/mlkem_masked.s"
    MLDSA_MASKED = "masked/mldsa/mldsa_masked.s"

    @property
    def is_masked(self) -> bool:
        return self in (Application.MLKEM_MASKED, Application.MLDSA_MASKED)


class Operation(enum.IntEnum):
    KEYGEN = CONSTANTS["OP_KEYGEN"]
    ENCAPS = CONSTANTS["OP_ENCAPS"]
    DECAPS = CONSTANTS["OP_DECAPS"]
    SIGN = CONSTANTS["OP_SIGN"]
    SIGN_TWICE = CONSTANTS["OP_SIGN_TWICE"]
    VERIFY = CONSTANTS["OP_VERIFY"]
    CHECK_PUBLIC = CONSTANTS["OP_CHECK_PUBLIC"]
    CHECK_PRIVATE = CONSTANTS["OP_CHECK_PRIVATE"]
    SHA3_224 = CONSTANTS["OP_SHA3_224"]
    SHA3_256 = CONSTANTS["OP_SHA3_256"]
    SHA3_384 = CONSTANTS["OP_SHA3_384"]
    SHA3_512 = CONSTANTS["OP_SHA3_512"]
    SHAKE128 = CONSTANTS["OP_SHAKE128"]
    SHAKE256 = CONSTANTS["OP_SHAKE256"]


class KeySource(enum.IntEnum):
    """DEFAULT is the expanded key or, for key generation, a seed from RND."""

    DEFAULT = CONSTANTS["KEY_DEFAULT"]
    SEED = CONSTANTS["KEY_SEED"]
    SIDELOAD = CONSTANTS["KEY_SIDELOAD"]


class MessageForm(enum.IntEnum):
    """What is signed: a message, its digest, the standards' M', or ML-DSA's mu."""

    PURE = CONSTANTS["MSG_PURE"]
    PREHASH = CONSTANTS["MSG_PREHASH"]
    INTERNAL = CONSTANTS["MSG_INTERNAL"]
    MU = CONSTANTS["MSG_MU"]


class Pause(enum.IntEnum):
    """What SLH-DSA waits for."""

    CHUNK = CONSTANTS["REQUEST_CHUNK"]
    REWIND = CONSTANTS["REQUEST_REWIND"]
    READ_PART = CONSTANTS["REQUEST_READ_PART"]
    WRITE_PART = CONSTANTS["REQUEST_WRITE_PART"]


class Status(enum.IntEnum):
    OK = CONSTANTS["STATUS_OK"]
    BAD_SIGNATURE = CONSTANTS["STATUS_BAD_SIGNATURE"]
    BAD_MODE = CONSTANTS["STATUS_BAD_MODE"]
    BAD_KEY = CONSTANTS["STATUS_BAD_KEY"]
    BAD_CONTEXT = CONSTANTS["STATUS_BAD_CONTEXT"]
    BAD_LENGTH = CONSTANTS["STATUS_BAD_LENGTH"]
    GAVE_UP = CONSTANTS["STATUS_GAVE_UP"]
    ABORTED = CONSTANTS["STATUS_ABORTED"]
    MSG_CHANGED = CONSTANTS["STATUS_MSG_CHANGED"]
    FAULT = CONSTANTS["STATUS_FAULT"]
