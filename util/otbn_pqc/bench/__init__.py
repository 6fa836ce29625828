# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Measuring the 18 operations."""
