# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What other designs reach."""

from typing import NamedTuple

# By parameter set: key generation, encapsulation or signing, decapsulation or verification.
Cycles = dict[str, tuple[int | None, int | None, int | None]]


class Rival(NamedTuple):
    name: str
    is_otbn: bool
    source: str
    method: str
    cycles: Cycles


_UPSTREAM_MASKED_KEYGEN = 980_964

RIVALS = (
    Rival(
        "Pavona",
        is_otbn=True,
        source="mkannwischer/pavona 1fedfd94e6",
        method="Measured on its simulator. Keccak runs in the KMAC block. It makes no ML-KEM key "
        "checks, and ML-DSA is given mu. Signing is derived from the cost of a pass, to about 5%.",
        cycles={
            "ML-KEM-512": (27_646, 31_852, 38_820),
            "ML-KEM-768": (52_723, 57_789, 67_113),
            "ML-KEM-1024": (85_528, 91_280, 103_077),
            "ML-DSA-44": (97_100, 560_000, 81_909),
            "ML-DSA-65": (167_974, 954_000, 128_611),
            "ML-DSA-87": (231_616, 1_143_000, 198_789),
        },
    ),
    Rival(
        "V2",
        is_otbn=True,
        source="Niederhagen and Pham, "
        "PQC-OpenTitan/improving-ml-kem-and-ml-dsa-on-opentitan 5b07cd013a",
        method="Measured on its simulator. Keccak runs in the KMAC block. Signing keeps the matrix "
        "in 54 to 124 KB of DMEM, and is derived from the cost of a pass, to about 5%.",
        cycles={
            "ML-KEM-512": (33_621, 38_442, 45_320),
            "ML-KEM-768": (63_788, 69_393, 78_637),
            "ML-KEM-1024": (104_090, 110_297, 122_046),
            "ML-DSA-44": (140_322, 428_000, 145_039),
            "ML-DSA-65": (248_318, 705_000, 236_237),
            "ML-DSA-87": (388_164, 912_000, 391_931),
        },
    ),
    Rival(
        "Upstream",
        is_otbn=True,
        source="lowRISC/opentitan 34ceb5eb",
        method="Measured on its simulator. ML-DSA key generation and signing are masked. Signing "
        "is left out, since only a single pass was measured (1,087,952 cycles).",
        cycles={
            "ML-KEM-1024": (203_224, 226_919, 292_759),
            "ML-DSA-87": (_UPSTREAM_MASKED_KEYGEN, None, 314_671),
        },
    ),
    Rival(
        "Single-cycle",
        is_otbn=True,
        source="PQC-OpenTitan, single-cycle branch, 7ba2bb0f85",
        method="A simulator model whose modular multiplier takes one cycle. It has no synthesis "
        "result, and we have only its signing figures.",
        cycles={
            "ML-DSA-44": (None, 354_000, None),
            "ML-DSA-65": (None, 576_000, None),
            "ML-DSA-87": (None, 781_000, None),
        },
    ),
    Rival(
        "Adams Bridge",
        is_otbn=False,
        source="chipsalliance/adams-bridge c4a921cfbc",
        method="Published. A fixed-function accelerator, with masking.",
        cycles={"ML-KEM-1024": (6_640, 7_930, 11_054), "ML-DSA-87": (15_154, 134_473, 18_252)},
    ),
    Rival(
        "pqm4",
        is_otbn=False,
        source="mupq/pqm4 cc2c1b992b",
        method="Published, and rounded to thousands. Software on a Cortex-M4.",
        cycles={
            "ML-KEM-512": (392_000, 391_000, 428_000),
            "ML-KEM-768": (642_000, 659_000, 708_000),
            "ML-KEM-1024": (1_019_000, 1_032_000, 1_094_000),
            "ML-DSA-44": (1_426_000, 3_943_000, 1_422_000),
            "ML-DSA-65": (2_516_000, 6_193_000, 2_416_000),
            "ML-DSA-87": (4_276_000, 7_947_000, 4_193_000),
        },
    ),
)

# The other OTBN designs, where they mask.
MASKED_RIVALS = (
    Rival(
        "Masked Pavona",
        is_otbn=True,
        source="mkannwischer/pavona 1fedfd94e6",
        method="Measured on its simulator. It masks in bitsliced software, and hashes in the KMAC "
        "block. Its masked key generation and signing were not measured.",
        cycles={
            "ML-KEM-512": (None, None, 111_675),
            "ML-KEM-768": (None, None, 168_825),
            "ML-KEM-1024": (None, None, 233_507),
        },
    ),
    Rival(
        "Masked upstream",
        is_otbn=True,
        source="lowRISC/opentitan 34ceb5eb",
        method="Measured on its simulator. Its signing is a single pass, where ours is the mean "
        "signature, of 3.85 passes.",
        cycles={"ML-DSA-87": (_UPSTREAM_MASKED_KEYGEN, 1_087_952, None)},
    ),
)

SLOTH = Rival(
    "SLotH",
    is_otbn=False,
    source="Saarinen, CRYPTO 2024; slh-dsa/sloth c41de2a",
    method="Published. An accelerator for SLH-DSA alone. Signing is the paper's figure, which is "
    "lower than its README's 4,943,111.",
    cycles={
        "SLH-DSA-SHAKE-128s": (None, None, 179_603),
        "SLH-DSA-SHAKE-128f": (204_310, 4_903_978, 434_660),
    },
)

SLH_DSA_RIVALS = (
    SLOTH,
    Rival(
        "ROM",
        is_otbn=False,
        source="lowRISC/opentitan, pull request 23761",
        method="Published. OpenTitan's ROM, on Ibex with the HMAC block. It verifies "
        "SPHINCS+-SHA2-128s, which has the same trees but hashes with SHA-256.",
        cycles={"SLH-DSA-SHAKE-128s": (None, None, 1_216_347)},
    ),
    Rival(
        "Coprocessor",
        is_otbn=False,
        source="Dolmeta et al.",
        method="Published. SPHINCS+-128f simple, in software with a Keccak coprocessor.",
        cycles={"SLH-DSA-SHAKE-128f": (37_374_556, 929_271_165, 51_039_362)},
    ),
)
