# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Where each application decides something, by the labels in its source."""

from otbn_campaigns.faults import Window

# The norm of z; the form of the hints; and from the comparison of c-tilde to the end of the run.
MLDSA_VERIFY = Window(
    ["decide_norm", "decide_list", "decide_indices", "decide_signature"],
    ["decided_norm", "decided_list", "decided_indices"],
)

# The length of each part, and from the comparison of the roots to the end of the run.
SLHDSA_VERIFY = Window(
    ["decide_r_size", "decide_part_size", "decide_root"], ["decided_r_size", "decided_part_size"]
)

# From the comparison of the ciphertexts to the end of the run, masked or not.
DECAPS = Window(["decide_key"])

# A pass's checks and all that steers them, without the arithmetic that they check.
_CHECKS = ["decide_pass", "decide_r", "decide_z", "decide_t0", "decide_hints"]
_ARITHMETIC = [
    *("commit", "check_low_bits", "check_z", "make_hints"),
    *("decided_r", "decided_z", "decided_t0", "decided_hints"),
]
SIGN = Window(_CHECKS, _ARITHMETIC)
MASKED_SIGN = Window(
    [*_CHECKS, "decide_pair"], [*_ARITHMETIC, "decided_pair", "multiply_pair", "reveal_r"]
)
