# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""Run a program on two classes of input, and find the instructions whose samples differ."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otbn_campaigns.inputs import Secret, check_apart
from otbn_campaigns.leakage.models import Recorder
from otbn_campaigns.leakage.statistics import Accumulator, Sums, confirmed, merge, welch
from otbn_campaigns.runs import MAX_CYCLES, Prepare, begin, finish, run_until
from otbn_campaigns.workers import spread
from otbn_tools.errors import ToolError
from otbnsim import Machine, Program, Stop

EXPERIMENTS, THRESHOLD = 1000, 4.5

_MIN_EXPERIMENTS = 4
# With fewer samples than this in a class, t would often be large by chance.
_ENOUGH_SAMPLES = 30


class Leak(NamedTuple):
    """An instruction with a point over the threshold. `execution` counts from 1."""

    pc: int
    execution: int  # of its worst point, as are the next two
    model: str
    t: float
    executions: int  # how many have such a point


@dataclass
class Assessment:
    """The result of a campaign. A point is one execution of one address."""

    leaks: list[Leak] = field(default_factory=list)  # the worst first
    points: int = 0  # that were compared
    largest_t: float = 0.0
    one_sided: list[int] = field(default_factory=list)  # addresses with a point of one class alone
    faults: int = 0  # runs of the random class that ended in an error
    # For each address, the largest |t| of each execution, or NaN if it was not compared.
    sizes: dict[int, NDArray[np.float64]] = field(default_factory=dict, compare=False)


class _Part(NamedTuple):
    """What one worker has found."""

    sums: list[dict[int, Sums]]  # of each class
    models: dict[int, tuple[str, ...]]
    faults: int


def secret_classes(
    program: Program,
    secrets: Sequence[Secret],
    fixed_background: Sequence[Secret] = (),
    random_background: Sequence[Secret] = (),
) -> tuple[Prepare, Prepare]:
    """The fixed and the random class. They differ in `secrets` alone, and share all afresh."""
    if not secrets:
        raise ToolError("no secret is named, so the two classes would not differ")
    check_apart(program, [*secrets, *fixed_background, *random_background])

    def make(varied: bool) -> Prepare:
        groups = ((secrets, varied), (fixed_background, False), (random_background, True))

        def prepare(machine: Machine, rng: random.Random) -> None:
            for group, randomised in groups:
                for secret in group:
                    secret.write(machine, rng, randomised=randomised)

        return prepare

    return make(False), make(True)


def _joined(parts: Sequence[_Part]) -> _Part:
    first, *others = parts
    for part in others:
        first.models.update(part.models)
        for total, more in zip(first.sums, part.sums, strict=True):
            merge(total, more)
    return first._replace(faults=sum(part.faults for part in parts))


def _judge(rounds: Sequence[_Part], least: int, threshold: float) -> Assessment:
    result = Assessment(faults=sum(part.faults for part in rounds))
    never = np.zeros((3, 0), np.uint32)
    for pc, models in sorted(rounds[0].models.items()):
        (t, one_sided), *others = (
            welch(part.sums[0].get(pc, never), part.sums[1].get(pc, never), least)
            for part in rounds
        )
        for again, _ in others:
            t = confirmed(t, again)
        if one_sided.any():
            result.one_sided.append(pc)
        if np.isnan(t).all():
            continue
        size = np.abs(t).reshape(-1, len(models))
        result.sizes[pc] = size.max(axis=1)
        worst = int(np.nanargmax(size))
        result.points += int((~np.isnan(size[:, 0])).sum())
        result.largest_t = max(result.largest_t, abs(float(t[worst])))
        if executions := int((size > threshold).any(axis=1).sum()):
            row, column = divmod(worst, len(models))
            result.leaks.append(Leak(pc, row + 1, models[column], float(t[worst]), executions))
    result.leaks.sort(key=lambda leak: -abs(leak.t))
    return result


def _lasts(machine: Machine, cycles: int) -> bool:
    """Whether a run gets so far, or to its end, without an error."""
    return run_until(machine, cycles) in (Stop.LIMIT, Stop.DONE)


def assess(
    program: Program,
    fixed: Prepare,
    varied: Prepare,
    *,
    experiments: int = EXPERIMENTS,
    threshold: float = THRESHOLD,
    confirm: bool = False,
    cycles: int | None = None,
    masked: bool = False,
    zero_masks: bool = False,
    seed: int = 0,
    jobs: int | None = None,
    max_cycles: int = MAX_CYCLES,
    progress: bool = False,
) -> Assessment:
    """Run `experiments` times, half in each class. The result does not depend on `jobs`.

    With `confirm` it does so twice, and a point has the smaller of its two t. `cycles` ends each
    run early. `zero_masks` makes URND give zeros, as a control: a masked program must then leak.
    """
    if experiments < _MIN_EXPERIMENTS:
        raise ToolError(f"expected at least {_MIN_EXPERIMENTS} experiments, found {experiments}")
    if not 0 < threshold < float("inf"):
        raise ToolError(f"expected a threshold above 0, found {threshold}")

    def work(first: int, tasks: Iterator[int]) -> _Part:
        recorder = Recorder()
        machine = Machine(program, masked=masked, probe=recorder)
        machine.zero_masks = zero_masks
        classes = [Accumulator(experiments // 2 + 1) for _ in range(2)]
        faults = 0
        for number in tasks:
            is_varied = number % 2
            recorder.clear()
            begin(machine, varied if is_varied else fixed, f"{seed} {first + number}")
            if not (finish(machine, max_cycles) if cycles is None else _lasts(machine, cycles)):
                if not is_varied:
                    raise ToolError(f"a run of the fixed class fails: {machine.explain()}")
                faults += 1
            classes[is_varied].add(recorder.samples)
        return _Part([each.sums() for each in classes], recorder.models, faults)

    rounds = [
        _joined(
            spread(partial(work, first), experiments, jobs, "experiments" if progress else None)
        )
        for first in range(0, (1 + confirm) * experiments, experiments)
    ]
    result = _judge(rounds, max(2, min(_ENOUGH_SAMPLES, experiments // 4)), threshold)
    if not result.points:
        raise ToolError("nothing was compared: no wide instruction runs in both classes")
    return result
