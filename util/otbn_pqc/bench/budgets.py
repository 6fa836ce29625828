# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The cycles that we allow ourselves."""

# OTBN's, for key generation, encapsulation or signing, and decapsulation or verification.
BUDGETS: dict[str, tuple[int, int, int]] = {
    "ML-KEM-512": (2_750, 3_150, 3_850),
    "ML-KEM-768": (5_250, 5_750, 6_700),
    "ML-KEM-1024": (6_640, 7_930, 10_300),
    "ML-DSA-44": (13_800, 71_000, 11_700),
    "ML-DSA-65": (24_000, 117_000, 18_300),
    "ML-DSA-87": (33_000, 152_000, 28_400),
    "SLH-DSA-SHAKE-128s": (6_100_000, 46_300_000, 53_000),
    "SLH-DSA-SHAKE-128f": (95_000, 2_230_000, 155_000),
    "SLH-DSA-SHAKE-192s": (8_900_000, 80_000_000, 77_000),
    "SLH-DSA-SHAKE-192f": (139_000, 3_600_000, 225_000),
    "SLH-DSA-SHAKE-256s": (5_900_000, 70_000_000, 114_000),
    "SLH-DSA-SHAKE-256f": (367_000, 7_400_000, 232_000),
}

# The same for the masked applications, with an expanded key in shares. They do not verify.
MASKED_BUDGETS: dict[str, tuple[int, ...]] = {
    "ML-KEM-512": (6_600, 9_800, 14_100),
    "ML-KEM-768": (8_700, 13_100, 18_800),
    "ML-KEM-1024": (12_100, 17_200, 24_600),
    "ML-DSA-44": (32_500, 165_000),
    "ML-DSA-65": (43_500, 250_000),
    "ML-DSA-87": (68_000, 295_000),
}

# What Ibex may add to OTBN's cycles, with the application resident and aligned buffers.
IBEX_BUDGET_PER_WORD = 6
IBEX_BUDGET_PER_CALL = 1_000
