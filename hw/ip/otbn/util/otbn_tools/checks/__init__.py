# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Static checks on a linked program."""
