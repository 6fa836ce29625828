# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Skip each instruction in turn, and find the skips with which an attack succeeds."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from otbn_campaigns.faults.outcome import Flag, Outcome, Output, Verdict
from otbn_campaigns.faults.skipping import Host, Reference
from otbn_campaigns.faults.window import Point, Window
from otbn_campaigns.inputs import Secret, check_apart
from otbn_campaigns.runs import MAX_CYCLES, Prepare
from otbn_campaigns.workers import spread
from otbn_tools.errors import ToolError
from otbnsim import Machine, Program

ATTACKS = ("collision", "corruption", "bypass")

# So many skips branch off one undisturbed run, which saves each the way to its point.
_BATCH = 16


class Success(NamedTuple):
    """A skip that works. `agreement` is the fraction of equal bits, where results are compared."""

    pc: int
    execution: int
    agreement: float | None


@dataclass
class Findings:
    """The result of a campaign."""

    successes: list[Success] = field(default_factory=list)  # in the order of the run
    verdicts: Counter[Verdict] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)


def secret_input(program: Program, secrets: Sequence[Secret]) -> Prepare:
    """An input of these values, shared afresh each time."""
    check_apart(program, secrets)

    def prepare(machine: Machine, rng: random.Random) -> None:
        for secret in secrets:
            secret.write(machine, rng)

    return prepare


_Judged = tuple[Verdict, float | None]


@dataclass(frozen=True)
class _Attack:
    mode: str
    output: Output | None
    threshold: float

    def check(self, a: Reference, b: Reference | None) -> list[str]:
        """Refuse a campaign whose verdict would mean nothing. Returns the warnings."""
        warnings = []
        if a.outcome.caught:
            problem = f"input A is not OK even without a fault: {a.problem}"
            if self.mode != "bypass":
                raise ToolError(problem)
            warnings.append(problem)
        if b and self.mode == "bypass" and not b.outcome.caught:
            raise ToolError("input B is OK even without a fault, so there is nothing to bypass")
        if b and self.mode == "collision":
            if b.outcome.caught:
                warnings.append(f"input B is not OK even without a fault: {b.problem}")
            elif self._compare(a.outcome, b.outcome)[0] is Verdict.SUCCEEDED:
                raise ToolError("the results of inputs A and B collide even without a fault")
        return warnings

    def _compare(self, first: Outcome, second: Outcome) -> _Judged:
        if caught := first.caught or second.caught:
            return caught, None
        if self.output is None:
            return Verdict.SUCCEEDED, None
        agreement = self.output.agreement(first.result, second.result)
        succeeds = (agreement >= self.threshold) == (self.mode == "collision")
        return Verdict.SUCCEEDED if succeeds else Verdict.HARMLESS, agreement

    def judge(
        self, points: Sequence[Point], reference: Callable[[str], Reference], limit: int
    ) -> dict[Point, _Judged]:
        """The verdict on each of the points that a run reaches."""
        first = reference("B" if self.mode == "bypass" else "A")
        outcomes = first.skip_each(points, limit)
        others = dict.fromkeys(outcomes, Outcome(None) if self.mode == "bypass" else first.outcome)
        passing = [point for point, outcome in outcomes.items() if not outcome.caught]
        if self.mode == "collision" and passing:
            b = reference("B")
            others |= dict.fromkeys(passing, b.outcome) | b.skip_each(passing, limit)
        return {point: self._compare(outcomes[point], others[point]) for point in outcomes}


def attack(
    program: Program,
    mode: str,
    input_a: Prepare,
    input_b: Prepare | None = None,
    *,
    ok: Flag | None = None,
    output: Output | None = None,
    threshold: float = 1.0,
    fixed_count: bool = False,
    window: Window | None = None,
    masked: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    max_cycles: int = MAX_CYCLES,
    progress: bool = False,
) -> Findings:
    """Try one of ATTACKS at each point of input A's run. The result does not depend on `jobs`."""
    if mode not in ATTACKS:
        raise ToolError(f"expected one of the attacks {', '.join(ATTACKS)}, found {mode!r}")
    if not 0 < threshold <= 1:
        raise ToolError(f"expected a threshold above 0 and at most 1, found {threshold}")
    if mode == "bypass":
        output = None
    elif output is None:
        raise ToolError(f"a {mode} attack needs the symbol of the result")
    inputs = {"A": input_a}
    if mode != "corruption":
        if input_b is None:
            raise ToolError(f"a {mode} attack needs an input B")
        inputs["B"] = input_b
    for part in (ok, output):
        if part:
            part.check(program)
    machine, host = Machine(program, masked=masked), Host(ok, output, fixed_count)

    def reference(name: str, batch: int = -1) -> Reference:
        return Reference(machine, inputs[name], host, f"{seed} {name} {batch}", max_cycles, window)

    usual = {name: reference(name) for name in inputs}
    plan = _Attack(mode, output, threshold)
    findings = Findings(warnings=plan.check(usual["A"], usual.get("B")))
    limit = 2 * max(run.cycles for run in usual.values())
    points = list(usual["A"].points)
    if window and not points:
        raise ToolError("input A never reaches the window")

    def judge(batch: int) -> dict[Point, _Judged]:
        chosen = points[batch * _BATCH :][:_BATCH]
        return plan.judge(chosen, lambda name: reference(name, batch), limit)

    def work(batches: Iterator[int]) -> dict[Point, _Judged]:
        return {point: verdict for batch in batches for point, verdict in judge(batch).items()}

    label = f"batches of {_BATCH} skips" if progress else None
    parts = spread(work, -(-len(points) // _BATCH), jobs, label)
    judged = {point: verdict for part in parts for point, verdict in part.items()}
    for point in points:
        verdict, agreement = judged.get(point, (Verdict.NOT_REACHED, None))
        findings.verdicts[verdict] += 1
        if verdict is Verdict.SUCCEEDED:
            findings.successes.append(Success(*point, agreement))
    return findings
