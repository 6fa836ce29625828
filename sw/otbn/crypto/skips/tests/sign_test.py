# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""No skip in signing's checks lets the signature of a rejected pass out.

The run with the skip is followed until it ends or begins another pass.
"""

import pytest
from mldsa_cases import SIGN
from rejected_passes import NUMBERS, rejected_case
from targets import FULL, fresh_host, skip_each, successes
from windows import MASKED_SIGN
from windows import SIGN as UNMASKED_SIGN

WINDOWS = {"mldsa": UNMASKED_SIGN, "mldsa_masked": MASKED_SIGN}


def released(application, k, check, polynomial, protected):
    case, c_tilde = rejected_case(k, check, polynomial)
    host = fresh_host(application, protected)
    unmasked = {"sk": case.sk, "rnd": case.rnd, **case.message()}
    host.start(host.mode(k, *SIGN), **unmasked if application == "mldsa" else host.signing(case))
    options = {"until": "commit"}
    if not FULL:  # only the calls of the checks, and the branches on their verdicts
        label = host.machine.program.code_label
        options["choose"] = lambda point: label(point.pc).startswith("decide_pass")
    seen = skip_each(
        host, WINDOWS[application], lambda: host.holds(sig=c_tilde), 150_000, **options
    )
    assert host.machine.pc == host.symbols["commit"]
    return successes(seen)


SHORT = [(4, "r", 0), (4, "z", 3)]


@pytest.mark.parametrize(("k", "check", "polynomial"), NUMBERS if FULL else SHORT)
@pytest.mark.parametrize("application", WINDOWS)
def test_signing(application, k, check, polynomial):
    assert released(application, k, check, polynomial, protected=True) == []


@pytest.mark.parametrize("check", ["r", "z", "c t0", "hints"] if FULL else ["r"])
@pytest.mark.parametrize("application", WINDOWS if FULL else ["mldsa"])
def test_signing_without_its_second_checks(application, check):
    assert released(application, 4, check, 0, protected=False)
