# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Check that no secret can steer a branch, a loop count, a DMEM address or a register index."""

import argparse
import heapq
from collections.abc import Iterator, Mapping, Sequence

from otbn_tools.checks import dataflow
from otbn_tools.checks.code import Code, Exit, Kind
from otbn_tools.checks.dataflow import NODES, State
from otbn_tools.checks.findings import Findings, check_parser
from otbn_tools.errors import ToolError, run_command

Exits = dict[Exit, State]

# The call stack and the loop stack hold 8 entries each, so a deeper path faults.
_MAX_DEPTH = 17
_PUBLIC_AT_START = ("x0", "x1", "sponge-pos")
_GROUPS = {"fg0": ["fg0-all"], "fg1": ["fg1-all"], "flags": ["fg0-all", "fg1-all"]}


class _Walker:
    """Follows every path, looking at a routine once for each state that it is called in."""

    def __init__(self, code: Code, ignored: set[int]) -> None:
        self._code = code
        self._ignored = ignored
        self._known: dict[tuple[int, int | None, State, int, bool], Exits] = {}
        self.leaks: dict[tuple[int, str], int] = {}
        self.lost: set[int] = set()

    def _loop(self, pc: int, state: State, depth: int, quiet: bool) -> Exits:
        ops = self._code.insns[pc].ops
        end = self._code.body_end(pc)
        count = ops["iterations"] if "iterations" in ops else state.constants[ops["grs"]]
        # A loop that walks over the WDRs is followed pass by pass, to know which ones it touches.
        body = (self._code.insns[at] for at in range(pc + 4, end + 4, 4) if at in self._code.insns)
        walks = any(insn.constraint == "one-increment" for insn, _ in body)
        passes = count if walks and count is not None and count <= 32 else None
        exits: Exits = {}
        while passes != 0:
            result = self.walk(pc + 4, end, state, depth + 1, quiet)
            for way, after in result.items():
                exits[way] = after if way == Exit.BODY_END else after.join(exits.get(way))
            if Exit.BODY_END not in result:
                exits.pop(Exit.BODY_END, None)
                break
            previous, state = state, result[Exit.BODY_END].join(None if passes else state)
            passes = passes and passes - 1
            if state == previous:
                break
        return exits

    def _successors(
        self, pc: int, body_end: int | None, state: State, depth: int, quiet: bool
    ) -> Iterator[tuple[int | Exit, State]]:
        kind = self._code.kind(pc)
        if kind == Kind.FAULT:
            return
        decoded = self._code.insns[pc]
        for what, secrets in dataflow.observables(decoded, state):
            if secrets and not quiet:
                self.leaks[pc, what] = self.leaks.get((pc, what), 0) | secrets
        after = dataflow.step(decoded, state)
        target = self._code.target(pc)
        if kind in (Kind.CALL, Kind.JUMP) and target is None:
            if (base := state.constants[decoded.ops["grs1"]]) is None:
                self.lost.add(pc)
                return
            target = base + decoded.ops["offset"]

        if kind in (Kind.STOP, Kind.RETURN):
            yield Exit.STOP if kind == Kind.STOP else Exit.RETURN, after
        elif kind == Kind.LOOP:
            for way, result in self._loop(pc, after, depth, quiet).items():
                yield self._code.body_end(pc) + 4 if way == Exit.BODY_END else way, result
        elif target is None:
            yield Exit.BODY_END if pc == body_end else pc + 4, after
        elif kind == Kind.CALL:
            for way, result in self.walk(target, None, after, depth + 1, quiet).items():
                yield pc + 4 if way == Exit.RETURN else way, result
        else:
            taken = dataflow.is_taken(decoded, state) if kind == Kind.BRANCH else True
            if taken is not False:
                yield target, after
            if taken is not True:
                yield pc + 4, after

    def walk(
        self, entry: int, body_end: int | None, state: State, depth: int, quiet: bool
    ) -> Exits:
        """The state at each way out of a routine, or of one pass through a loop's body."""
        quiet |= body_end is None and entry in self._ignored
        key = (entry, body_end, state, depth, quiet)
        if key in self._known or depth > _MAX_DEPTH:
            return self._known.get(key, {})
        exits: Exits = {}
        states = {entry: state}
        pending = [entry]
        while pending:
            pc = heapq.heappop(pending)
            for node, after in self._successors(pc, body_end, states[pc], depth, quiet):
                if isinstance(node, Exit):
                    exits[node] = after.join(exits.get(node))
                elif (joined := after.join(states.get(node))) != states.get(node):
                    states[node] = joined
                    if node not in pending:
                        heapq.heappush(pending, node)
        self._known[key] = exits
        return exits


def _secret_nodes(names: Sequence[str]) -> set[str]:
    nodes = set()
    for name in names:
        for part in _GROUPS.get(name.lower(), [name.lower()]):
            nodes.update(found := dataflow.expand_flags(part))
            if any(node not in NODES or node in _PUBLIC_AT_START for node in found):
                others = ", ".join(node for node in NODES[72:] if node not in _PUBLIC_AT_START)
                raise ToolError(
                    f"unknown secret {name}: expected x2 to x31, w0 to w31, flags, fg0, fg1, "
                    f"one flag such as fg0-c, or one of {others}"
                )
    return nodes


def check_const_time(
    code: Code,
    subroutine: str | None = None,
    secrets: Sequence[str] | None = None,
    constants: Mapping[int, int] | None = None,
    ignore: Sequence[str] = (),
) -> Findings:
    """Check the program or one routine. Without `secrets`, all but the `constants` is secret."""
    known = {0: 0, **(constants or {})}
    public = {*_PUBLIC_AT_START, *(f"x{gpr}" for gpr in known)}
    secret = set(NODES) - public if secrets is None else _secret_nodes(secrets)
    if both := secret & public:
        raise ToolError(f"{min(both)} cannot be both a secret and a constant")
    start = State(
        tuple(1 << i if node in secret else 0 for i, node in enumerate(NODES)),
        tuple(known.get(gpr) for gpr in range(32)),
    )
    walker = _Walker(code, {code.routine(name) for name in ignore})
    walker.walk(code.routine(subroutine) if subroutine else 0, None, start, 0, False)
    errors = [f"cannot tell where this goes: {code.describe(pc)}" for pc in sorted(walker.lost)]
    for (pc, what), bits in sorted(walker.leaks.items()):
        names = ", ".join(node for i, node in enumerate(NODES) if bits >> i & 1)
        errors.append(f"{names} can steer the {what} of {code.describe(pc)}")
    return Findings(errors)


def _constant(text: str) -> tuple[int, int]:
    register, _, number = text.partition(":")
    try:
        if register in NODES[2:32] and -(1 << 31) <= (value := int(number, 0)) < 1 << 32:
            return int(register[1:]), value % (1 << 32)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected x2 to x31 and a 32-bit value, as x3:5, not {text}")


def _main() -> int:
    parser = check_parser(__doc__)
    add = parser.add_argument
    add("--subroutine", help="check one routine, with what it calls")
    add("--secrets", nargs="+", metavar="NODE", help="what is secret at the start (default: all)")
    add("--constants", nargs="+", type=_constant, default=[], metavar="xN:VALUE", help="known GPRs")
    add(
        "--ignore", nargs="+", default=[], metavar="ROUTINE", help="accept what calls of these leak"
    )
    args = parser.parse_args()
    if args.constants and not args.subroutine:
        parser.error("--constants needs --subroutine")
    try:
        findings = check_const_time(
            Code(args.elf), args.subroutine, args.secrets, dict(args.constants), args.ignore
        )
    except ToolError as error:
        findings = Findings([str(error)])
    return findings.report("", args.verbose)


def main() -> int:
    """The command check_const_time.py."""
    return run_command(_main)
