# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The commands: the standalone simulator and its test runner."""
