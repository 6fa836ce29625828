# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""ML-KEM and ML-DSA on a simulated OTBN, which is no place for production keys.

>>> with Otbn("sim") as otbn:
...     pair = otbn.generate_key(ML_DSA_65)
...     signature = otbn.sign(pair.private, b"message")
...     otbn.verify(pair.public, b"message", signature=signature)
True

The names in `__all__` are the interface. The modules beneath are not, and may change.
"""

from otbn_pqc.backends.interface import Cost
from otbn_pqc.device import Encapsulation, Otbn
from otbn_pqc.errors import BackendError, Error, InputError, WeakHashWarning
from otbn_pqc.keyfile import dump_key, load_private_key, load_public_key
from otbn_pqc.keys import KeyPair, PrivateKey, PublicKey, SideloadedKey
from otbn_pqc.masked import MaskedDecapsulation, MaskedEncapsulation, MaskedKeyPair, MaskedSignature
from otbn_pqc.messages import PRE_HASHES, Digest, Internal, Message, Mu
from otbn_pqc.parameters import (
    ML_DSA_44,
    ML_DSA_65,
    ML_DSA_87,
    ML_KEM_512,
    ML_KEM_768,
    ML_KEM_1024,
    PARAMETER_SETS,
    SLH_DSA_PARAMETER_SETS,
    SLH_DSA_SHAKE_128F,
    SLH_DSA_SHAKE_128S,
    SLH_DSA_SHAKE_192F,
    SLH_DSA_SHAKE_192S,
    SLH_DSA_SHAKE_256F,
    SLH_DSA_SHAKE_256S,
    Family,
    ParameterSet,
)
from otbn_pqc.shares import MaskedKey, Shares, join, join_key, split, split_key

__version__ = "0.2.0"

__all__ = [
    "ML_DSA_44",
    "ML_DSA_65",
    "ML_DSA_87",
    "ML_KEM_512",
    "ML_KEM_768",
    "ML_KEM_1024",
    "PARAMETER_SETS",
    "PRE_HASHES",
    "SLH_DSA_PARAMETER_SETS",
    "SLH_DSA_SHAKE_128F",
    "SLH_DSA_SHAKE_128S",
    "SLH_DSA_SHAKE_192F",
    "SLH_DSA_SHAKE_192S",
    "SLH_DSA_SHAKE_256F",
    "SLH_DSA_SHAKE_256S",
    "BackendError",
    "Cost",
    "Digest",
    "Encapsulation",
    "Error",
    "Family",
    "InputError",
    "Internal",
    "KeyPair",
    "MaskedDecapsulation",
    "MaskedEncapsulation",
    "MaskedKey",
    "MaskedKeyPair",
    "MaskedSignature",
    "Message",
    "Mu",
    "Otbn",
    "ParameterSet",
    "PrivateKey",
    "PublicKey",
    "Shares",
    "SideloadedKey",
    "WeakHashWarning",
    "dump_key",
    "join",
    "join_key",
    "load_private_key",
    "load_public_key",
    "split",
    "split_key",
]
