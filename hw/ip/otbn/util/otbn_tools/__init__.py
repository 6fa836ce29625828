# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""OTBN's instruction table, assembler, linker, disassembler and static checkers.

The public interface is the few functions that docs/tools.md lists. All else is internal.
"""
