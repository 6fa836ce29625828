# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Fault injection: does any one skipped instruction give an attacker what they want?

outcome   what the host sees of a run
window    the parts of a run that decide something
skipping  the runs of one input, each with a skip
campaign  the attacks, and which skips succeed
"""

from otbn_campaigns.faults.campaign import ATTACKS, Findings, Success, attack, secret_input
from otbn_campaigns.faults.outcome import Flag, Output, Verdict
from otbn_campaigns.faults.window import Point, Window, sweep

__all__ = [
    "ATTACKS",
    "Findings",
    "Flag",
    "Output",
    "Point",
    "Success",
    "Verdict",
    "Window",
    "attack",
    "secret_input",
    "sweep",
]
