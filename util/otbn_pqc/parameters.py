# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The parameter sets of FIPS 203 and FIPS 204, as far as a host needs to know them."""

import enum
import re
from dataclasses import dataclass

from otbn_pqc.errors import InputError

_NIST_ALGORITHMS = "2.16.840.1.101.3.4"
# By the last part of a set's name.
_STRENGTHS = {"512": 128, "768": 192, "1024": 256, "44": 128, "65": 192, "87": 256}
_SHA2_NAME = re.compile("(SLH-DSA-)?SHA2-(128|192|256)[sf]", re.IGNORECASE)
_SHA2_SETS = (
    "one of SLH-DSA's six SHA2 sets, which are not supported: "
    "OTBN has a Keccak unit and no SHA-2 unit, so it runs only the SHAKE sets"
)
_PRE_HASH_KEY = "Hash{0}'s own key type, which is not supported; an {0} key can sign a pre-hash too"
# Key types that are easily taken for ours, by the start of their OIDs.
_OTHER_KEY_TYPES = {
    **{
        f"{_NIST_ALGORITHMS}.3.{number}.": what
        for numbers, what in (
            (range(20, 26), _SHA2_SETS),
            (range(32, 35), _PRE_HASH_KEY.format("ML-DSA")),
            (range(35, 47), _PRE_HASH_KEY.format("SLH-DSA")),
        )
        for number in numbers
    },
    "1.3.6.1.4.1.2.267.": "Dilithium, a draft that does not work with ML-DSA",
    "1.3.6.1.4.1.22554.5.6.": "Kyber, a draft that does not work with ML-KEM",
    "1.3.9999.6.": "SPHINCS+, a draft that does not work with SLH-DSA",
}


class Family(enum.Enum):
    """An algorithm; the value is its name in the standard."""

    ML_KEM = "ML-KEM"
    ML_DSA = "ML-DSA"
    SLH_DSA = "SLH-DSA"


@dataclass(frozen=True, repr=False)
class ParameterSet:
    """Sizes are in bytes. `output_size` is that of a ciphertext or a signature."""

    name: str
    family: Family
    k: int
    oid: str
    seed_size: int
    public_size: int
    expanded_size: int
    output_size: int

    def __repr__(self) -> str:
        return self.name

    @property
    def strength(self) -> int:
        """The bits of security that the set is meant to have."""
        return _STRENGTHS[self.name.rpartition("-")[2]]

    @property
    def number(self) -> int:
        """What names the set in the mode word."""
        return self.k


@dataclass(frozen=True, repr=False)
class SlhDsaSet(ParameterSet):
    """With FIPS 205's n, d, h' (`height`) and a."""

    n: int
    d: int
    height: int
    a: int

    @property
    def strength(self) -> int:
        return 8 * self.n

    @property
    def number(self) -> int:
        return int(self.oid.rpartition(".")[2])

    @property
    def tree_hashes(self) -> int:
        """About how many hashes make one tree, and so a key: 16 for each chain of each leaf."""
        return 16 * _chains(self.n) << self.height

    @property
    def signing_hashes(self) -> int:
        """The same for a signature: a tree in each layer, and three for each leaf of FORS."""
        return self.d * self.tree_hashes + (3 * self.k << self.a)


def _chains(n: int) -> int:
    """FIPS 205's len: a chain for each four bits of a hash, and three for the checksum."""
    return 2 * n + 3


def _ml_kem(k: int, du: int, dv: int) -> ParameterSet:
    return ParameterSet(
        name=f"ML-KEM-{256 * k}",
        family=Family.ML_KEM,
        k=k,
        oid=f"{_NIST_ALGORITHMS}.4.{k - 1}",
        seed_size=64,
        public_size=384 * k + 32,
        expanded_size=768 * k + 96,
        output_size=32 * (du * k + dv),
    )


def _ml_dsa(k: int, ell: int, eta: int, z_bits: int, strength: int, omega: int) -> ParameterSet:
    return ParameterSet(
        name=f"ML-DSA-{k}{ell}",
        family=Family.ML_DSA,
        k=k,
        oid=f"{_NIST_ALGORITHMS}.3.{15 + k // 2}",
        seed_size=32,
        public_size=32 + 320 * k,
        expanded_size=128 + 32 * ((k + ell) * (2 * eta).bit_length() + 13 * k),
        output_size=strength // 4 + 32 * ell * z_bits + omega + k,
    )


def _slh_dsa(variant: str, number: int, d: int, height: int, a: int, k: int) -> ParameterSet:
    n = int(variant[:-1]) // 8
    return SlhDsaSet(
        name=f"SLH-DSA-SHAKE-{variant}",
        family=Family.SLH_DSA,
        k=k,
        oid=f"{_NIST_ALGORITHMS}.3.{number}",
        seed_size=3 * n,
        public_size=2 * n,
        expanded_size=4 * n,
        output_size=n * (1 + k * (1 + a) + d * (height + _chains(n))),
        n=n,
        d=d,
        height=height,
        a=a,
    )


ML_KEM_512 = _ml_kem(2, du=10, dv=4)
ML_KEM_768 = _ml_kem(3, du=10, dv=4)
ML_KEM_1024 = _ml_kem(4, du=11, dv=5)
ML_DSA_44 = _ml_dsa(4, 4, eta=2, z_bits=18, strength=128, omega=80)
ML_DSA_65 = _ml_dsa(6, 5, eta=4, z_bits=20, strength=192, omega=55)
ML_DSA_87 = _ml_dsa(8, 7, eta=2, z_bits=20, strength=256, omega=75)
SLH_DSA_SHAKE_128S = _slh_dsa("128s", 26, d=7, height=9, a=12, k=14)
SLH_DSA_SHAKE_128F = _slh_dsa("128f", 27, d=22, height=3, a=6, k=33)
SLH_DSA_SHAKE_192S = _slh_dsa("192s", 28, d=7, height=9, a=14, k=17)
SLH_DSA_SHAKE_192F = _slh_dsa("192f", 29, d=22, height=3, a=8, k=33)
SLH_DSA_SHAKE_256S = _slh_dsa("256s", 30, d=8, height=8, a=14, k=22)
SLH_DSA_SHAKE_256F = _slh_dsa("256f", 31, d=17, height=4, a=9, k=35)

# Programs loop over this, so it stays the six lattice sets.
PARAMETER_SETS = (ML_KEM_512, ML_KEM_768, ML_KEM_1024, ML_DSA_44, ML_DSA_65, ML_DSA_87)
SLH_DSA_PARAMETER_SETS = (
    SLH_DSA_SHAKE_128S,
    SLH_DSA_SHAKE_128F,
    SLH_DSA_SHAKE_192S,
    SLH_DSA_SHAKE_192F,
    SLH_DSA_SHAKE_256S,
    SLH_DSA_SHAKE_256F,
)
_ALL_SETS = (*PARAMETER_SETS, *SLH_DSA_PARAMETER_SETS)

# The size of ML-KEM's d, z, m and shared secret, and of ML-DSA's rnd.
SECRET_SIZE = 32


def sets_of(family: Family) -> list[ParameterSet]:
    """Return a family's parameter sets, smallest first."""
    return [parameters for parameters in _ALL_SETS if parameters.family is family]


def parameter_set(name: str, family: Family | None = None) -> ParameterSet:
    """Return the set with a name such as "ML-KEM-768", or its end, "768", in either case."""
    candidates = _ALL_SETS if family is None else sets_of(family)
    for parameters in candidates:
        if f"-{parameters.name}".upper().endswith(f"-{name}".upper()):
            return parameters
    if family in (None, Family.SLH_DSA) and _SHA2_NAME.fullmatch(name):
        raise InputError(f"{name!r} is {_SHA2_SETS}")
    known = ", ".join(parameters.name for parameters in candidates)
    raise InputError(f"{name!r} is not one of {known}")


def parameter_set_of_oid(oid: str) -> ParameterSet:
    for parameters in _ALL_SETS:
        if parameters.oid == oid:
            return parameters
    others = (what for start, what in _OTHER_KEY_TYPES.items() if f"{oid}.".startswith(start))
    what = next(others, f"neither {' nor '.join(family.value for family in Family)}")
    raise InputError(f"the key's algorithm, {oid}, is {what}")


def check_known(parameters: ParameterSet) -> None:
    """Refuse a set that a caller has made up, whose sizes need not be those that OTBN uses."""
    if parameters not in _ALL_SETS:
        raise InputError("a parameter set must be one of those that otbn_pqc defines")
