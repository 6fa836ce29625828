# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Text tables for reports."""

from collections.abc import Sequence


def table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """A table whose numbers are aligned on the right, and in which None is left blank."""
    from tabulate import tabulate  # slow to import, and most runs print no table

    return tabulate(rows, headings)
