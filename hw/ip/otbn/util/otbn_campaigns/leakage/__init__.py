# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Test vector leakage assessment (TVLA): can a model of the power draw tell secrets apart?

models      what is recorded of each instruction
statistics  sums over the runs, and Welch's t from them
campaign    the runs, and what they show
"""

from otbn_campaigns.leakage.campaign import Assessment, Leak, assess, secret_classes

__all__ = ["Assessment", "Leak", "assess", "secret_classes"]
