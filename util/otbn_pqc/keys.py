# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Keys, as the byte strings of FIPS 203 and FIPS 204."""

from dataclasses import dataclass, field

from otbn_pqc.errors import InputError
from otbn_pqc.parameters import ParameterSet

SHARE_BITS = 384


def check_size(what: str, data: bytes, size: int) -> None:
    """Raise InputError unless `data` has `size` bytes."""
    if len(data) != size:
        raise InputError(f"{what} has {size} bytes, not {len(data)}")


@dataclass(frozen=True)
class PublicKey:
    """ML-KEM's ek or ML-DSA's pk."""

    parameters: ParameterSet
    data: bytes = field(repr=False)

    def __post_init__(self) -> None:
        check_size(f"an {self.parameters} public key", self.data, self.parameters.public_size)


@dataclass(frozen=True)
class PrivateKey:
    """A seed (ML-KEM's d || z, ML-DSA's xi), an expanded key (dk, sk), or both."""

    parameters: ParameterSet
    seed: bytes | None = field(default=None, repr=False)
    expanded: bytes | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.seed is None and self.expanded is None:
            raise InputError("a private key needs a seed or an expanded key")
        if self.seed is not None:
            check_size(f"an {self.parameters} seed", self.seed, self.parameters.seed_size)
        if self.expanded is not None:
            what = f"an expanded {self.parameters} private key"
            check_size(what, self.expanded, self.parameters.expanded_size)


@dataclass(frozen=True)
class SideloadedKey:
    """The private key that OTBN derives when the key manager presents these two shares."""

    parameters: ParameterSet
    shares: tuple[int, int] = field(repr=False)

    def __post_init__(self) -> None:
        if len(self.shares) != 2 or any(share >> SHARE_BITS for share in self.shares):
            raise InputError(f"a sideloaded key is two shares of {SHARE_BITS} bits")


@dataclass(frozen=True, kw_only=True)
class KeyPair:
    """Not a tuple: libraries differ in their order, and a swap would publish the private key."""

    private: PrivateKey
    public: PublicKey
