# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""OTBN's instruction table, assembler, linker, disassembler and static checkers."""
