# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Generates the register constants for RTL, C and Python, and their manual, from otbn.hjson."""
