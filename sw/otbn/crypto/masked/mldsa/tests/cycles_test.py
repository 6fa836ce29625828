# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""No operation grows by more than 1%, and each is within its budget."""

from masked_mldsa import quick_case

# The budgets are for means over many inputs. Each signature here takes at least the mean number of
# passes: 4.25, 5.1 and 3.85.
PASSES = {4: 5, 6: 6, 8: 4}
KEYGEN = {4: (26_330, 32_500), 6: (35_922, 43_500), 8: (54_431, 68_000)}
SIGNING = {4: (153_641, 165_000), 6: (199_053, 250_000), 8: (222_833, 295_000)}


def assert_within(host, reached, budget):
    assert host.machine.cycles <= min(1.01 * reached, budget)


def test_keygen(host, k):
    assert host.run(k, "OP_KEYGEN", "KEY_SEED", seed=host.split(quick_case(k).seed)) == "OK"
    assert_within(host, *KEYGEN[k])


def test_signing(host, k):
    assert host.sign(quick_case(k, count=PASSES[k])) == "OK"
    assert_within(host, *SIGNING[k])
