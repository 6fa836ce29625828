# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Match each `endloop` with its loop, and check that loop bodies can run."""

from collections.abc import Sequence

from otbn_tools.assembler.program import Instruction, Item, Mark
from otbn_tools.assembler.source import Report


def _end(loop: Instruction) -> int:
    """The address after the body."""
    return loop.address + 4 + 4 * loop.values["bodysize"]


def _close(endloop: Mark, open_loops: list[Instruction], report: Report) -> None:
    """Close the innermost loop that has not ended before; failing that, the last one."""
    if not open_loops:
        report.add(endloop.statement, "expected a loop or loopi before this endloop")
        return
    running = (
        i
        for i in reversed(range(len(open_loops)))
        if "bodysize" not in open_loops[i].values or _end(open_loops[i]) >= endloop.address
    )
    loop = open_loops.pop(next(running, -1))
    length = (endloop.address - loop.address) // 4 - 1
    given = loop.values.setdefault("bodysize", length)
    if length == 0:
        report.add(loop.statement, "expected at least one instruction before endloop")
    elif given != length:
        where = f"the endloop on line {endloop.statement.line}"
        report.add(loop.statement, f"expected a body size of {length}, to {where}, found {given}")


def _check_section(marks: Sequence[Mark], report: Report) -> None:
    instructions = [mark for mark in marks if isinstance(mark, Instruction)]
    loops: list[Instruction] = []
    open_loops: list[Instruction] = []
    for mark in marks:
        if not isinstance(mark, Instruction):
            _close(mark, open_loops, report)
        elif mark.insn.mnemonic in ("loop", "loopi"):
            loops.append(mark)
            open_loops.append(mark)
    for loop in open_loops:
        if "bodysize" not in loop.values:
            report.add(loop.statement, "expected a body size, or an endloop in the same section")
    if report.errors:
        return

    # A program may do these on purpose, to see the fault, so they are only warnings.
    at = {item.address + offset: item for item in instructions for offset in range(0, item.size, 4)}
    outer: list[Instruction] = []
    for loop in loops:
        if (last := at.get(_end(loop) - 4)) and last is not loop:
            found = f"{last.statement.text} on line {last.statement.line}"
            if last.address + last.size > _end(loop):
                problem = f"the body ends inside {found}, which takes two words"
                report.add(loop.statement, problem, error=False)
            elif not last.insn.straight_line and last.insn.mnemonic != "ecall":
                problem = "expected the body not to end in a branch, jump or loop"
                report.add(loop.statement, f"{problem}, found {found}", error=False)
        outer = [other for other in outer if _end(other) > loop.address]
        if outer and _end(outer[-1]) <= _end(loop):
            how = "shares its end with" if _end(outer[-1]) == _end(loop) else "outlasts"
            problem = f"the body {how} that of the loop on line {outer[-1].statement.line}"
            report.add(loop.statement, f"{problem}: expected it to end earlier", error=False)
        outer.append(loop)


def resolve_loops(items: Sequence[Item], report: Report) -> None:
    """Give each loop its body size, and report the bodies that would fault or misbehave."""
    sections: dict[int, list[Mark]] = {}
    for item in items:
        if isinstance(item, Mark):
            sections.setdefault(item.section, []).append(item)
    for marks in sections.values():
        _check_section(marks, report)
    report.stop_on_errors()
