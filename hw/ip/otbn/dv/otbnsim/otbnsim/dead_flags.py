# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""Leaves out of a block the flags that it overwrites before anything could see them."""

import re
from collections.abc import Sequence

_WRITE = re.compile(r"((?:carry|result)\[[01]\]) = (.*)")
_READ = re.compile(r"(?:carry|result)\[[01]\]")
# A fault shows all of the state, and these methods of the `State` use both lists.
_SEES_ALL = re.compile(r"raise |flags\(|host\.")


def without_dead_flags(statements: Sequence[str]) -> list[str]:
    kept = []
    overwritten: set[str] = set()
    for statement in reversed(statements):
        reads = statement
        if write := _WRITE.fullmatch(statement):
            if write[1] in overwritten:
                continue
            overwritten.add(write[1])
            reads = write[2]
        if overwritten:
            overwritten -= overwritten if _SEES_ALL.search(reads) else {*_READ.findall(reads)}
        kept.append(statement)
    return kept[::-1]
