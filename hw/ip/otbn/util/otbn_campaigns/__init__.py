# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Campaigns that run a program thousands of times on the simulator, to test its countermeasures.

    leakage  a fixed-against-random test of what a model of the power draw shows
    faults   skips one instruction in each run

docs/campaigns.md describes both. What it names of this package and of those two is public.
"""

from otbn_campaigns.inputs import Secret

__all__ = ["Secret"]
