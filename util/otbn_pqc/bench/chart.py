# Copyright The otbn-pqc Authors.
# SPDX-License-Identifier: Apache-2.0
"""The chart of cycles beside other designs'. This module needs matplotlib."""

import io
from collections.abc import Callable
from typing import NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from otbn_pqc.bench.measure import Figures, Report
from otbn_pqc.bench.tables import best_otbn_rival, speedup, title
from otbn_pqc.parameters import Family


class _Series(NamedTuple):
    label: str
    marker: str
    colour: str
    cycles: Callable[[Figures], float | None]


def _rival(name: str) -> Callable[[Figures], float | None]:
    return lambda figures: figures["rivals"].get(name)


_OURS = "#0b6bcb"
_SERIES = (
    _Series("otbn-pqc", "o", _OURS, lambda figures: figures["otbn_cycles"]),
    _Series("Best other OTBN design", "s", "#d9730d", best_otbn_rival),
    _Series("Adams Bridge (fixed function)", "x", "#111111", _rival("Adams Bridge")),
    _Series("Cortex-M4 (pqm4)", "^", "#999999", _rival("pqm4")),
)


def _draw_panel(axes: Axes, operations: list[Figures]) -> None:
    for series in _SERIES:
        points = [(series.cycles(figures), row) for row, figures in enumerate(operations)]
        cycles, rows = [x for x, _ in points if x], [row for x, row in points if x]
        axes.plot(cycles, rows, series.marker, color=series.colour, label=series.label, zorder=3)
    for row, figures in enumerate(operations):
        ours, theirs = figures["otbn_cycles"], best_otbn_rival(figures)
        axes.hlines(row, ours, theirs, color=_OURS, linewidth=1)
        middle = (ours * theirs) ** 0.5
        axes.text(middle, row - 0.1, speedup(figures), color=_OURS, ha="center", size=9)
    axes.set_yticks(range(len(operations)), [title(figures) for figures in operations])
    axes.set_ylim(len(operations) - 0.5, -0.7)
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.set_xlabel("Cycles (logarithmic; fewer is better)")
    axes.grid(axis="x", color="#e4e4e4")
    axes.tick_params(axis="y", length=0)
    axes.spines[["left", "right", "top"]].set_visible(False)


def draw(report: Report, image_format: str) -> bytes:
    """Return the chart as svg or png. Equal reports give equal bytes."""
    by_family = [
        [each for each in report["operations"] if each["parameter_set"].startswith(family.value)]
        for family in Family
    ]
    panels = [operations for operations in by_family if operations]
    image = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "otbn-pqc"}):
        figure = Figure(figsize=(11, 4.6), dpi=120, layout="constrained")
        for number, operations in enumerate(panels, 1):
            _draw_panel(figure.add_subplot(1, len(panels), number), operations)
        handles, labels = figure.axes[0].get_legend_handles_labels()
        figure.legend(handles, labels, loc="outside upper center", ncols=4, frameon=False)
        figure.savefig(image, format=image_format, metadata={"Date": None, "Creator": None})
    return image.getvalue()
