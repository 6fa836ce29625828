# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0

"""A campaign's t against time."""

from collections import Counter
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from otbn_campaigns.leakage.campaign import Assessment
from otbn_campaigns.runs import Prepare, begin, run_until
from otbn_tools.errors import ToolError
from otbnsim import Machine, Program
from otbnsim.compiler import Block

FORMATS = (".pdf", ".png", ".svg")


class _Timeline:
    """Finds the cycle of each point in one run."""

    single_step = True

    def __init__(self, result: Assessment) -> None:
        self._sizes = result.sizes
        self._executions: Counter[int] = Counter()
        self.points: list[tuple[int, float]] = []

    def retired(self, machine: Machine, block: Block) -> None:
        sizes, earlier = self._sizes.get(block.start, ()), self._executions[block.start]
        self._executions[block.start] += 1
        if earlier < len(sizes) and not np.isnan(sizes[earlier]):
            self.points.append((machine.cycles, float(sizes[earlier])))


def timeline(
    program: Program, prepare: Prepare, result: Assessment, masked: bool, cycles: int
) -> list[tuple[int, float]]:
    """The cycle and the largest |t| of each point that a run of one class reaches."""
    machine, observer = Machine(program, masked=masked), _Timeline(result)
    begin(machine, prepare, "timeline")
    run_until(machine, cycles, observer)
    return observer.points


def check_plot(path: Path) -> None:
    """Refuse before a long campaign what would fail after it."""
    if path.suffix.lower() not in FORMATS:
        raise ToolError(f"{path}: a plot's name must end in one of {', '.join(FORMATS)}")
    if not path.parent.is_dir():
        raise ToolError(f"{path}: there is no folder {path.parent}")
    if not find_spec("matplotlib"):
        raise ToolError("a plot needs matplotlib: install this package with its extra `chart`")


def draw(points: list[tuple[int, float]], threshold: float, path: Path) -> None:
    from matplotlib.figure import Figure  # optional, and slow to import

    cycles, sizes = np.array(points).reshape(-1, 2).T
    # Two different constants have an infinite t, which is drawn at the top.
    top = max(2 * threshold, sizes[np.isfinite(sizes)].max(initial=0))
    figure = Figure(figsize=(10, 3.5), layout="constrained")
    axes = figure.subplots()
    axes.vlines(cycles, 0, np.minimum(sizes, top), linewidth=1)
    axes.axhline(threshold, color="tab:red", linestyle="--", label="threshold")
    axes.set(xlabel="Cycle", ylabel="Largest |t| of the models", ylim=(0, 1.05 * top))
    axes.legend(loc="upper right")
    figure.savefig(path)
