# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""What OpenTitan's test generators import."""
