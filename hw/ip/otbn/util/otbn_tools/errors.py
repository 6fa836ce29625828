# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""The error that the tools report to their users."""


class ToolError(Exception):
    """Bad input or a failed step. The message is complete and fit to print."""
