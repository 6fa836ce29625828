# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Checks and measurements on what synthesis makes. docs/silicon.md describes them."""
