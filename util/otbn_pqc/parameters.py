# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The parameter sets of FIPS 203 and FIPS 204, as far as a host needs to know them."""

import enum
from dataclasses import dataclass

from otbn_pqc.errors import InputError

_NIST_ALGORITHMS = "2.16.840.1.101.3.4"


class Family(enum.Enum):
    """An algorithm; the value is its name in the standard."""

    ML_KEM = "ML-KEM"
    ML_DSA = "ML-DSA"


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


ML_KEM_512 = _ml_kem(2, du=10, dv=4)
ML_KEM_768 = _ml_kem(3, du=10, dv=4)
ML_KEM_1024 = _ml_kem(4, du=11, dv=5)
ML_DSA_44 = _ml_dsa(4, 4, eta=2, z_bits=18, strength=128, omega=80)
ML_DSA_65 = _ml_dsa(6, 5, eta=4, z_bits=20, strength=192, omega=55)
ML_DSA_87 = _ml_dsa(8, 7, eta=2, z_bits=20, strength=256, omega=75)

PARAMETER_SETS = (ML_KEM_512, ML_KEM_768, ML_KEM_1024, ML_DSA_44, ML_DSA_65, ML_DSA_87)

# The size of ML-KEM's d, z, m and shared secret, and of ML-DSA's rnd.
SECRET_SIZE = 32


def sets_of(family: Family) -> list[ParameterSet]:
    """Return a family's parameter sets, smallest first."""
    return [parameters for parameters in PARAMETER_SETS if parameters.family is family]


def parameter_set(name: str, family: Family | None = None) -> ParameterSet:
    """Return the set with a name such as "ML-KEM-768" or "768", in either case."""
    candidates = PARAMETER_SETS if family is None else sets_of(family)
    for parameters in candidates:
        if parameters.name in (name.upper(), f"{parameters.family.value}-{name}"):
            return parameters
    known = ", ".join(parameters.name for parameters in candidates)
    raise InputError(f"{name!r} is not one of {known}")
