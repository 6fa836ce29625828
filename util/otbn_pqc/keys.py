# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Keys, as the byte strings of FIPS 203 and FIPS 204."""

from dataclasses import dataclass, field

from otbn_pqc.arguments import checked
from otbn_pqc.errors import InputError
from otbn_pqc.parameters import Family, ParameterSet, check_known

SHARE_BITS = 384

# What the applications call a key.
PUBLIC_BUFFER = {Family.ML_KEM: "ek", Family.ML_DSA: "pk", Family.SLH_DSA: "pk"}
EXPANDED_BUFFER = {Family.ML_KEM: "dk", Family.ML_DSA: "sk", Family.SLH_DSA: "sk"}


def check_size(what: str, data: bytes, size: int) -> None:
    """Raise InputError unless `data` has `size` bytes."""
    if len(data) != size:
        raise InputError(f"{what} has {size} bytes, not {len(data)}")


@checked
@dataclass(frozen=True)
class PublicKey:
    """ML-KEM's ek, or a signature scheme's pk."""

    parameters: ParameterSet
    data: bytes = field(repr=False)

    def __post_init__(self) -> None:
        check_known(self.parameters)
        check_size(f"an {self.parameters} public key", self.data, self.parameters.public_size)


@checked
@dataclass(frozen=True)
class PrivateKey:
    """A seed, an expanded key (dk, sk), or both.

    The seed is ML-KEM's d || z, ML-DSA's xi, or SLH-DSA's SK.seed || SK.prf || PK.seed.
    `stated_public` is the public key that its file gave with it, for Otbn.check_key to check.
    """

    parameters: ParameterSet
    seed: bytes | None = field(default=None, repr=False)
    expanded: bytes | None = field(default=None, repr=False)
    stated_public: PublicKey | None = field(default=None, repr=False, init=False, compare=False)

    def __post_init__(self) -> None:
        check_known(self.parameters)
        if self.seed is None and self.expanded is None:
            raise InputError("a private key needs a seed or an expanded key")
        if self.seed is not None:
            check_size(f"an {self.parameters} seed", self.seed, self.parameters.seed_size)
        if self.expanded is not None:
            what = f"an expanded {self.parameters} private key"
            check_size(what, self.expanded, self.parameters.expanded_size)


def with_stated_public(key: PrivateKey, public: PublicKey) -> PrivateKey:
    copy = PrivateKey(key.parameters, key.seed, key.expanded)
    object.__setattr__(copy, "stated_public", public)
    return copy


@checked
@dataclass(frozen=True)
class SideloadedKey:
    """The private key that OTBN derives when the key manager presents these two shares."""

    parameters: ParameterSet
    shares: tuple[int, int] = field(repr=False)

    def __post_init__(self) -> None:
        check_known(self.parameters)
        if any(share >> SHARE_BITS for share in self.shares):
            raise InputError(f"a sideloaded key is two shares of {SHARE_BITS} bits")


@checked
@dataclass(frozen=True, kw_only=True)
class KeyPair:
    """Not a tuple: libraries differ in their order, and a swap would publish the private key."""

    private: PrivateKey
    public: PublicKey
